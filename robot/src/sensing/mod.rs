//! What the robot knows of its own body: from the platform's readings to [`Sensors`].

mod sensors;

pub use sensors::{Freshness, Sensors};
