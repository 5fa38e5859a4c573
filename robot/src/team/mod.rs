//! Playing with team-mates.

mod messages;

pub use self::messages::{Duty, TeamBall};
