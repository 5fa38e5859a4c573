//! The reactor that reads a camera's calibration.

use nuclear_ros::{ConfigFile, ConfigWords, Configuration, Reactions, Reactor};

use super::{CameraInfo, Lens};

/// Emits the [`Lens`] that a calibration file describes, at the start and after each edit.
pub struct Calibration {
    file: &'static str,
}

/// Reads `camera_info.yaml`.
impl Default for Calibration {
    fn default() -> Self {
        Self::from_file(CameraInfo::FILE)
    }
}

impl Reactor for Calibration {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration(self.file)
            .defaults(CameraInfo::DEFAULTS)
            .checked_by(CameraInfo::check);
    }
}

impl Calibration {
    /// Reads another configuration file. Install it in the source of the camera that it describes.
    pub fn from_file(file: &'static str) -> Self {
        Self { file }
    }

    fn configure(&self, info: Configuration<CameraInfo>) -> Lens {
        info.lens()
    }
}
