//! The Video4Linux device: opening it, setting it up, and waiting for its frames.

use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use linuxvideo::controls::Cid;
use linuxvideo::format::{PixFormat, PixelFormat};
use linuxvideo::stream::ReadStream;
use linuxvideo::{CapabilityFlags, Fract};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::decode::{Layout, RawFrame};
use super::settings::{CameraSettings, Format};

/// A camera that sends nothing for this long has hung. The first frame can take over a second.
const LONGEST_SILENCE: Duration = Duration::from_secs(5);

// Of the kernel's `enum v4l2_exposure_auto_type`, the two that USB cameras have.
const EXPOSURE_MANUAL: i32 = 1;
const EXPOSURE_APERTURE_PRIORITY: i32 = 3;

/// Why the camera gives no frames.
#[derive(Debug, thiserror::Error)]
#[error("cannot use the camera {device}: {fault}")]
pub(super) struct WebcamError {
    device: PathBuf,
    fault: Fault,
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("there is no such device. Plug it in, or set `device` in camera.yaml")]
    Missing,
    #[error("permission denied. Run `sudo usermod -aG video $USER`, and log in again")]
    Forbidden,
    #[error("it is not a video capture device. Set `device` in camera.yaml")]
    NotACamera,
    #[error("another program is using it")]
    Busy,
    #[error("it has no {0} format, and offers {1}. Set `format` in camera.yaml")]
    Unsupported(PixelFormat, PixelFormat),
    #[error("it has sent no frame for {LONGEST_SILENCE:?}")]
    Silent,
    #[error(transparent)]
    Other(io::Error),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        match Errno::from_io_error(&error) {
            Some(Errno::NOENT | Errno::NODEV | Errno::NXIO) => Self::Missing,
            Some(Errno::ACCESS | Errno::PERM) => Self::Forbidden,
            Some(Errno::NOTTY) => Self::NotACamera,
            Some(Errno::BUSY) => Self::Busy,
            _ => Self::Other(error),
        }
    }
}

impl Fault {
    fn of(self, device: &Path) -> WebcamError {
        WebcamError {
            device: device.into(),
            fault: self,
        }
    }
}

/// A camera that is streaming.
pub(super) struct Device {
    path: PathBuf,
    stream: ReadStream,
    layout: Layout,
    silence: Duration,
}

impl Device {
    pub(super) fn open(settings: &CameraSettings) -> Result<Self, WebcamError> {
        Self::start(settings).map_err(|fault| fault.of(&settings.device))
    }

    /// Lends the next frame to `take`, unless none comes within `wait`.
    pub(super) fn next_frame<T>(
        &mut self,
        wait: Duration,
        take: impl FnOnce(RawFrame) -> T,
    ) -> Result<Option<T>, WebcamError> {
        self.receive(wait, take)
            .map_err(|fault| fault.of(&self.path))
    }

    fn start(settings: &CameraSettings) -> Result<Self, Fault> {
        if !fs::metadata(&settings.device)?.file_type().is_char_device() {
            return Err(Fault::NotACamera);
        }
        let mut device = linuxvideo::Device::open(&settings.device)?;
        // A USB camera has a second device file, for metadata, which fails here.
        let abilities = device.capabilities()?.device_capabilities();
        if !abilities.contains(CapabilityFlags::VIDEO_CAPTURE | CapabilityFlags::STREAMING) {
            return Err(Fault::NotACamera);
        }
        set_controls(&mut device, settings);

        let wanted = match settings.format {
            Format::Yuyv => PixelFormat::YUYV,
            Format::Mjpg => PixelFormat::MJPG,
        };
        let capture =
            device.video_capture(PixFormat::new(settings.width, settings.height, wanted))?;
        let given = capture.format();
        if given.pixel_format() != wanted {
            return Err(Fault::Unsupported(wanted, given.pixel_format()));
        }
        let (width, height) = (given.width(), given.height());
        if (width, height) != (settings.width, settings.height) {
            tracing::warn!("the camera's nearest size to camera.yaml's is {width} x {height}");
        }
        let layout = Layout {
            format: settings.format,
            width: width as usize,
            height: height as usize,
            stride: given.bytes_per_line() as usize,
            upside_down: settings.upside_down,
        };
        if let Err(error) = capture.set_frame_interval(Fract::new(1, settings.frame_rate)) {
            tracing::warn!("the camera refused the frame_rate of camera.yaml: {error}");
        }
        Ok(Self {
            path: settings.device.clone(),
            stream: capture.into_stream()?,
            layout,
            silence: Duration::ZERO,
        })
    }

    fn receive<T>(
        &mut self,
        wait: Duration,
        take: impl FnOnce(RawFrame) -> T,
    ) -> Result<Option<T>, Fault> {
        let timeout = Timespec::try_from(wait).map_err(io::Error::other)?;
        let mut watched = [PollFd::new(&self.stream, PollFlags::IN)];
        match poll(&mut watched, Some(&timeout)) {
            Ok(0) | Err(Errno::INTR) => self.silence += wait,
            Err(errno) => return Err(io::Error::from(errno).into()),
            // So that dequeuing is never left to block.
            Ok(_) if !watched[0].revents().contains(PollFlags::IN) => return Err(Fault::Missing),
            Ok(_) => {
                self.silence = Duration::ZERO;
                let layout = self.layout;
                return Ok(Some(self.stream.dequeue(|buffer| {
                    Ok(take(RawFrame {
                        layout,
                        bytes: &buffer,
                        is_flagged: buffer.is_error(),
                    }))
                })?));
            }
        }
        match self.silence < LONGEST_SILENCE {
            true => Ok(None),
            false => Err(Fault::Silent),
        }
    }
}

/// Cameras differ in their controls, so one that is refused is only a warning.
fn set_controls(device: &mut linuxvideo::Device, settings: &CameraSettings) {
    let exposure_mode = match settings.exposure {
        Some(_) => EXPOSURE_MANUAL,
        None => EXPOSURE_APERTURE_PRIORITY,
    };
    // A camera that lacks a mode has nothing to switch. Without the priority, dim light would lower the frame rate.
    for (control, value) in [
        (Cid::EXPOSURE_AUTO, exposure_mode),
        (Cid::EXPOSURE_AUTO_PRIORITY, 0),
        (
            Cid::AUTO_WHITE_BALANCE,
            settings.white_balance.is_none().into(),
        ),
    ] {
        if let Err(error) = device.write_control_raw(control, value) {
            tracing::debug!("the camera has no {control:?}: {error}");
        }
    }
    for (key, control, value) in [
        ("exposure", Cid::EXPOSURE_ABSOLUTE, settings.exposure),
        ("gain", Cid::GAIN, settings.gain),
        (
            "white_balance",
            Cid::WHITE_BALANCE_TEMPERATURE,
            settings.white_balance,
        ),
    ] {
        if let Some(Err(error)) = value.map(|value| device.write_control_raw(control, value)) {
            tracing::warn!("the camera refused the {key} of camera.yaml: {error}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // Root may open any file, and no camera is at hand, so these start from the system's error.
    #[test]
    fn the_systems_errors_become_advice() {
        for (errno, advice) in [
            (Errno::ACCESS, "usermod -aG video"),
            (Errno::BUSY, "another program"),
            (Errno::NODEV, "Plug it in"),
            (Errno::NOTTY, "not a video capture device"),
        ] {
            let error = Fault::from(io::Error::from(errno)).of(Path::new("eye"));
            let text = error.to_string();
            assert!(
                text.contains("camera eye: ") && text.contains(advice),
                "{text}"
            );
        }
    }
}
