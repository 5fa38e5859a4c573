//! A USB camera, through Video4Linux.

mod decode;
mod device;
mod settings;

use std::time::Duration;

use nuclear_ros::{
    ConfigWords, Configuration, PlantHandle, Priority, Reactions, Reactor, StopSignal,
};

use self::decode::Decoder;
use self::device::{Device, WebcamError};
use self::settings::CameraSettings;
use crate::vision::Image;

/// The longest wait for a frame, and so the longest that shutdown or an edit is held up.
const WAIT: Duration = Duration::from_millis(50);
/// The pause between attempts to open a camera that has failed.
const RETRY: Duration = Duration::from_secs(1);

/// Emits each frame of the camera that `camera.yaml` names as an [`Image`].
///
/// A camera that is missing, or goes away, is one failure. It is then looked for every second.
#[derive(Default)]
pub(crate) struct Webcam {
    settings: Configuration<CameraSettings>,
    device: Option<Device>,
    decoder: Decoder,
    is_failing: bool,
}

impl Reactor for Webcam {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration_of::<CameraSettings>();
        reactions.on(Self::capture).always().priority(Priority::Low);
    }
}

impl Webcam {
    fn configure(&mut self, settings: Configuration<CameraSettings>) {
        self.settings = settings;
        self.device = None;
        self.is_failing = false;
    }

    fn capture(
        &mut self,
        plant: PlantHandle,
        stop: StopSignal,
    ) -> Result<Option<Image>, WebcamError> {
        if self.is_failing && self.device.is_none() && stop.wait(RETRY) {
            return Ok(None);
        }
        match self.next_image(&plant) {
            Ok(image) => {
                self.is_failing &= image.is_none();
                Ok(image)
            }
            Err(error) => {
                self.device = None;
                match std::mem::replace(&mut self.is_failing, true) {
                    true => Ok(None),
                    false => Err(error),
                }
            }
        }
    }

    fn next_image(&mut self, plant: &PlantHandle) -> Result<Option<Image>, WebcamError> {
        let device = match &mut self.device {
            Some(device) => device,
            closed => closed.insert(Device::open(&self.settings)?),
        };
        let latency = Duration::from_secs_f32(self.settings.latency);
        let image = device.next_frame(WAIT, |frame| {
            self.decoder.decode(&frame, plant.clock().now() - latency)
        });
        Ok(image?.flatten())
    }
}
