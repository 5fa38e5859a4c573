//! What the robot knows of its own body: from the platform's readings to [`Sensors`].
//!
//! [`Estimator`] does the work, and [`Sensing`] is its reactor. `joints` bridges failed reads,
//! `footing` finds where the robot touches the ground, `rest` notices when it is still, and
//! `inertial` filters the IMU with their help.

mod estimator;
mod footing;
mod inertial;
mod joints;
mod reactor;
mod rest;
mod sensors;
mod settings;

pub use estimator::Estimator;
pub use reactor::{Description, Sensing};
pub(crate) use rest::LARGEST_BIAS;
pub use sensors::{Freshness, Sensors};
pub use settings::SensingSettings;
