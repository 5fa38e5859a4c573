//! Purposes, which choose among the strategies.

mod goalkeeper;
mod player;
mod striker;

pub use goalkeeper::{Goalkeeper, KeepGoal};
pub use player::{Player, Position};
pub use striker::{ScoreGoals, Striker};
