//! Tunes the walk from the robot's own senses. docs/learning.md has the method.
//!
//! The [`Runner`] dashes to and fro, and judges each [`Trial`] from the last seconds of `Sensors`.
//! The [`Learner`] gives each trial its gait, and learns from the last round of them.

mod layer;
mod learner;
mod runner;
mod search;
mod settings;
mod trial;

pub(crate) use layer::Layer;
pub(crate) use learner::Learner;
pub(crate) use runner::Runner;
pub(crate) use trial::{Pace, Trial};
