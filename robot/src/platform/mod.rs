//! The robot's servos and sensors, real or simulated: [`ServoGoals`] go in, and [`Readings`] come out.

mod buttons;
mod calibration;
mod goals;
mod health;
mod parking;
mod readings;
mod servo_bus;
mod servos;
mod settings;
mod simulated;
mod sitting;
mod smoothed;

pub use buttons::{Debouncer, Pressed};
pub use goals::{Goal, ServoGoals};
pub use health::Health;
pub use parking::{Drive, Park, Resume};
pub use readings::{Buttons, FootLoad, Imu, JointReading, Readings};
pub use servo_bus::{Line, ServoBus};
pub(crate) use servos::Servos;
pub(crate) use settings::{BusSettings, Thresholds};
pub(crate) use simulated::{Entrant, Team, Witness};
pub use simulated::{Simulator, SimulatorTruth};
pub use sitting::SITTING;

/// The time between bus cycles, which run at 125 Hz.
pub const CYCLE: std::time::Duration = std::time::Duration::from_millis(8);

/// The bus's own thread, which goes on whatever the other workers do. Safety runs there too.
pub(crate) const POOL: nuclear_ros::Pool = nuclear_ros::Pool::new("bus");
