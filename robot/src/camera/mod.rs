//! Sources of frames.

mod folder;
mod generated;
mod simulated;
mod webcam;

pub use folder::FolderCamera;
pub use generated::{GeneratedCamera, RollingBall};
pub use simulated::SimulatedCamera;
pub use webcam::Webcam;

/// The time between frames of the Darwin-OP's camera, which runs at 30 Hz.
pub const FRAME_PERIOD: std::time::Duration = std::time::Duration::from_nanos(1_000_000_000 / 30);
