//! What a robot's bus and camera gave in a few seconds of a game.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::time::Duration;

use darwin::vision::Image;
use serde::{Deserialize, Serialize};

use crate::Result;

pub(crate) const INDEX: &str = "index.json";
/// The frames' YUYV, one after another. They are read as they are needed, as a camera's are.
pub(crate) const PIXELS: &str = "pixels";

/// The first cycles, in which the robot stands still.
pub(crate) const STILL: usize = 16;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Index {
    /// The replies of each cycle.
    pub(crate) replies: Vec<Vec<u8>>,
    /// When each frame was taken, since the first cycle.
    pub(crate) frames: Vec<Duration>,
    pub(crate) frame_size: [usize; 2],
}

pub(crate) struct Recording {
    pub(crate) index: Index,
    pixels: File,
}

impl Recording {
    pub(crate) fn open(folder: &Path) -> Result<Self> {
        Ok(Self {
            index: serde_json::from_slice(&fs::read(folder.join(INDEX))?)?,
            pixels: File::open(folder.join(PIXELS))?,
        })
    }

    pub(crate) fn frame(&self, number: usize) -> io::Result<Image> {
        let [width, height] = self.index.frame_size;
        let mut yuyv = vec![0; 2 * width * height];
        let offset = number as u64 * yuyv.len() as u64;
        self.pixels.read_exact_at(&mut yuyv, offset)?;
        Ok(Image::from_yuyv(width, height, yuyv))
    }
}
