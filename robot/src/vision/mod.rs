//! The reactors that run the functions of [`darwin_vision`], and the messages that they pass.
//!
//! [`Image`] → [`Classifier`] → [`ClassifiedImage`] → [`FieldFinder`] → [`FieldView`], on which
//! the detectors and the `LightAdapter` all trigger, side by side.

mod calibration;
mod classifier;
mod detectors;
mod jpeg;
mod stage;

pub use darwin_vision::*;
use nuclear_ros::Builder;

pub use self::calibration::Calibration;
pub use self::classifier::Classifier;
pub(crate) use self::classifier::LightAdapter;
pub use self::detectors::{BallDetector, FieldFinder};
use self::detectors::{LineDetector, ObstacleDetector, PostDetector};
pub(crate) use self::jpeg::encode_jpeg;

/// Installs the whole pipeline. The plant still needs a camera, and for anything but the ball's
/// place in the image, [`Sensing`](crate::sensing::Sensing).
pub fn install(plant: Builder) -> Builder {
    install_for_stills(plant)
        .install(LightAdapter)
        .install(PostDetector::default())
        .install(LineDetector::default())
        .install(ObstacleDetector::default())
}

/// Installs what finds the ball in frames that have nothing to do with a body or with each other.
pub(crate) fn install_for_stills(plant: Builder) -> Builder {
    plant
        .install(Calibration::default())
        .install(Classifier::default())
        .install(FieldFinder)
        .install(BallDetector::default())
}
