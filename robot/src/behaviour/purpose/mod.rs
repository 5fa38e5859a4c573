//! Purposes, which choose among the strategies.

mod goalkeeper;
mod player;
mod striker;

pub(crate) use goalkeeper::{Goalkeeper, KeepGoal};
pub(crate) use player::Player;
pub use player::Position;
pub(crate) use striker::{ScoreGoals, Striker};
