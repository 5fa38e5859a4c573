//! Strategies, which each pursue one aim with the legs and the head together.

mod attack;
mod position;
mod search;

pub use attack::{AttackBall, Attacker};
pub use position::{GoTo, Positioner, StandStill};
pub use search::{FindBall, FindSelf, Searcher};
