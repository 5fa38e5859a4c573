//! Sources of frames.

mod files;
mod folder;
mod generated;
mod scene;
mod webcam;

pub(crate) use files::is_named_like_a_frame;
pub use files::{FolderError, FrameError, list_frames, read_frame};
pub use folder::FolderCamera;
pub use generated::{GeneratedCamera, RollingBall};
pub use scene::Scene;
pub use webcam::Webcam;

/// The time between frames of the Darwin-OP's camera, which runs at 30 Hz.
pub const FRAME_PERIOD: std::time::Duration = std::time::Duration::from_nanos(1_000_000_000 / 30);
