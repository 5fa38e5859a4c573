//! A camera frame.

use std::sync::Arc;

use glam::Vec2;
use nuclear_ros::{Message, Time};

/// A colour as red, green and blue.
pub type Rgb = [u8; 3];

/// A camera frame, with its origin at the top left. Clones share the pixels.
#[derive(Clone, Message)]
#[message(stamp = self.frame.taken)]
pub struct Image {
    /// Which frame this is.
    pub frame: Frame,
    width: usize,
    height: usize,
    rgb: Arc<Vec<u8>>,
}

/// What identifies a frame. Every result carries that of the frame it was found in.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    /// The name of the frame's file, or one that its camera made up.
    pub name: Arc<str>,
    /// When the frame was taken, on the plant's clock.
    pub taken: Time,
}

impl Image {
    /// Wraps rows of pixels, three bytes each.
    ///
    /// # Panics
    ///
    /// If the image is empty, or `rgb` is not `3 * width * height` bytes long.
    pub fn from_rgb(width: usize, height: usize, rgb: Vec<u8>) -> Self {
        assert!(width > 0 && height > 0, "an image needs at least one pixel");
        assert_eq!(
            rgb.len(),
            3 * width * height,
            "wrong number of bytes for {width} x {height} pixels"
        );
        Self {
            frame: Frame::default(),
            width,
            height,
            rgb: Arc::new(rgb),
        }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The width and the height, for geometry.
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }

    /// The pixels, row by row.
    pub fn pixels(&self) -> &[Rgb] {
        self.rgb.as_chunks().0
    }

    /// The pixel in column `x` of row `y`.
    pub fn pixel(&self, x: usize, y: usize) -> Rgb {
        self.pixels()[y * self.width + x]
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Image({} x {}, {:?})",
            self.width, self.height, self.frame
        )
    }
}
