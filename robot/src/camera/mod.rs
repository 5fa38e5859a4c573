//! Sources of frames.

mod files;
mod scene;

pub use files::{FolderError, FrameError, list_frames, read_frame};
pub use scene::Scene;
