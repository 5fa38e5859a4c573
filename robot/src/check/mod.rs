//! `darwin check`: tests a robot before a game.
//!
//! The robot first sits down and relaxes, or only relaxes if it is lying. Its devices are surveyed
//! at rest, and then each joint in turn moves a little while the others hold.

mod examiner;
mod findings;
mod joint_trial;
mod survey;

pub use examiner::Examiner;
pub use findings::{Finding, Findings, Verdict};
