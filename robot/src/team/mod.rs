//! Playing with team-mates.
//!
//! Each robot tells the others where it sees the ball, and how hard that would be for it to reach.
//! All apply the same rule to those reports, so they agree on who attacks with no leader to lose.

mod choice;
mod messages;
mod reactor;
mod report;

pub use self::messages::{Duty, TeamBall};
pub use self::reactor::TeamPlay;
