//! Strategies, which each pursue one aim with the legs and the head together.

mod attack;
mod position;
mod search;

pub(crate) use attack::{AttackBall, Attacker};
pub(crate) use position::{GoTo, Positioner, StandStill};
pub(crate) use search::{FindBall, FindSelf, Searcher};
