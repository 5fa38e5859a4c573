//! Sources of frames.

mod folder;
mod generated;
mod simulated;
mod webcam;

pub(crate) use folder::FolderCamera;
pub(crate) use generated::GeneratedCamera;
pub use generated::RollingBall;
pub use simulated::SimulatedCamera;
pub(crate) use webcam::Webcam;

/// The time between frames of the Darwin-OP's camera, which runs at 30 Hz.
pub const FRAME_PERIOD: std::time::Duration = std::time::Duration::from_nanos(1_000_000_000 / 30);
