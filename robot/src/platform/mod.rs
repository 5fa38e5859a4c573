//! The robot's servos and sensors, real or simulated: [`ServoGoals`] go in, and [`Readings`] come out.

mod goals;
mod parking;
mod readings;

pub use goals::{Goal, ServoGoals};
pub use parking::{Drive, Park, Resume};
pub use readings::{Buttons, FootLoad, Imu, JointReading, Readings};

/// The time between bus cycles, which run at 125 Hz.
pub const CYCLE: std::time::Duration = std::time::Duration::from_millis(8);
