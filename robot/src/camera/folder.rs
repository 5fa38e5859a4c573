//! A camera that plays the frames of a folder.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use nuclear_ros::{Emit, Message, PlantHandle, Priority, Reactions, Reactor, Time, Trigger};

use super::FRAME_PERIOD;
use crate::DISK;
use crate::vision::{Balls, FolderError, Image, list_frames, read_frame};

/// Emits each frame of a folder as an [`Image`], in name order, and then stops the plant.
///
/// It waits for one frame's [`Balls`] before it reads the next, so no frame is dropped however
/// slow the machine is, and only one is in memory.
pub(crate) struct FolderCamera {
    folder: PathBuf,
    to_play: VecDeque<PathBuf>,
    looping: bool,
    /// When the latest frame was due, once there has been one.
    latest: Option<Time>,
}

/// The moment to read the next file.
#[derive(Message)]
struct FrameDue(Time);

impl Reactor for FolderCamera {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::start).startup();
        reactions.on(Self::play).group(DISK).priority(Priority::Low);
        reactions.on(Self::pace).priority(Priority::Low);
    }
}

impl FolderCamera {
    /// Lists the folder's frames. With `looping` they repeat, at a camera's rate, until the plant stops.
    pub(crate) fn open(folder: &Path, looping: bool) -> Result<Self, FolderError> {
        Ok(Self {
            folder: folder.into(),
            to_play: list_frames(folder)?.into(),
            looping,
            latest: None,
        })
    }

    fn start(&self, now: Time) -> FrameDue {
        FrameDue(now)
    }

    fn play(
        &mut self,
        due: Trigger<FrameDue>,
        again: Emit<FrameDue>,
        plant: PlantHandle,
    ) -> Result<Option<Image>, FolderError> {
        if plant.stop_signal().is_raised() {
            return Ok(None);
        }
        let Some(file) = self.to_play.pop_front() else {
            if self.looping || self.latest.is_none() {
                return Err(FolderError::NothingReadable(self.folder.clone()));
            }
            plant.shutdown();
            return Ok(None);
        };
        match read_frame(&file) {
            Ok(mut image) => {
                image.frame.taken = plant.clock().now();
                self.latest = Some(due.0);
                if self.looping {
                    self.to_play.push_back(file);
                }
                Ok(Some(image))
            }
            Err(cause) => {
                tracing::warn!("skipped {}: {cause}", file.display());
                again.send(FrameDue(due.0));
                Ok(None)
            }
        }
    }

    fn pace(&self, _: Trigger<Balls>, now: Time, next: Emit<FrameDue>) {
        let due = match self.latest {
            Some(latest) if self.looping => now.max(latest + FRAME_PERIOD),
            _ => now,
        };
        next.at(due, FrameDue(due));
    }
}
