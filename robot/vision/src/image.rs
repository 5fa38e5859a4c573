//! A camera frame.

use std::borrow::Cow;
use std::sync::Arc;

use glam::Vec2;
use nuclear_ros::{Message, Source, Time, record};
use serde::{Deserialize, Deserializer, Serialize};

use crate::Viewpoint;

/// A colour as red, green and blue.
pub type Rgb = [u8; 3];

/// A camera frame, with its origin at the top left. Clones share the pixels.
#[derive(Clone, Message, Serialize, Deserialize)]
#[message(stamp = self.frame.taken, codec = record::msgpack())]
#[serde(into = "SavedImage", try_from = "SavedImage")]
pub struct Image {
    /// Which frame this is.
    pub frame: Frame,
    width: usize,
    height: usize,
    encoding: Encoding,
    bytes: Arc<Vec<u8>>,
}

/// What is known about a frame. Every result carries that of the frame it was found in.
///
/// A camera sets `name` and `taken`. The classifier fills in the rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// The name of the frame's file, or one that its camera made up.
    #[serde(serialize_with = "str::serialize", deserialize_with = "shared_text")]
    pub name: Arc<str>,
    /// When the frame was taken, on the plant's clock.
    pub taken: Time,
    /// Which camera took it, on a robot that has several.
    pub camera: Source,
    /// Where the robot and its camera were at that moment. A camera with no body has none.
    pub viewpoint: Option<Viewpoint>,
}

fn shared_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<str>, D::Error> {
    String::deserialize(deserializer).map(Arc::from)
}

/// An image in a file, where nothing vouches for its size.
#[derive(Serialize, Deserialize)]
struct SavedImage {
    frame: Frame,
    width: usize,
    height: usize,
    encoding: Encoding,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

impl From<Image> for SavedImage {
    fn from(image: Image) -> Self {
        Self {
            frame: image.frame,
            width: image.width,
            height: image.height,
            encoding: image.encoding,
            bytes: Arc::unwrap_or_clone(image.bytes),
        }
    }
}

impl TryFrom<SavedImage> for Image {
    type Error = &'static str;

    fn try_from(saved: SavedImage) -> Result<Self, Self::Error> {
        let (width, height, encoding) = (saved.width, saved.height, saved.encoding);
        let length =
            (encoding.row_length(1).checked_mul(width)).and_then(|row| row.checked_mul(height));
        let has_half_a_pair = encoding == Encoding::Yuyv && !width.is_multiple_of(2);
        if length != Some(saved.bytes.len()) || saved.bytes.is_empty() || has_half_a_pair {
            return Err("the image's bytes do not fit its size");
        }
        let image = Self::new(width, height, encoding, saved.bytes);
        Ok(Self {
            frame: saved.frame,
            ..image
        })
    }
}

/// How an image's bytes stand for its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Encoding {
    /// Three bytes for each pixel.
    Rgb,
    /// Y, U, Y and V for each two pixels, in the limited range of ITU-R BT.601, as webcams send it.
    Yuyv,
}

impl Encoding {
    #[inline]
    pub(crate) fn to_rgb(self, channels: [u8; 3]) -> Rgb {
        match (self, channels) {
            (Self::Rgb, _) => channels,
            (Self::Yuyv, [y, u, v]) => rgb(y, u, v),
        }
    }

    /// The length of a row of `width` pixels, in bytes.
    pub(crate) const fn row_length(self, width: usize) -> usize {
        match self {
            Self::Rgb => 3 * width,
            Self::Yuyv => 2 * width,
        }
    }
}

impl Image {
    /// Wraps rows of pixels, three bytes each.
    ///
    /// # Panics
    ///
    /// If the image is empty, or `rgb` is not `3 * width * height` bytes long.
    pub fn from_rgb(width: usize, height: usize, rgb: Vec<u8>) -> Self {
        Self::new(width, height, Encoding::Rgb, rgb)
    }

    /// Wraps rows of [YUYV](Encoding::Yuyv). Only the pixels that are looked at are ever converted.
    ///
    /// # Panics
    ///
    /// If the image is empty, its width is odd, or `yuyv` is not `2 * width * height` bytes long.
    pub fn from_yuyv(width: usize, height: usize, yuyv: Vec<u8>) -> Self {
        assert!(width.is_multiple_of(2), "YUYV pixels come in pairs");
        Self::new(width, height, Encoding::Yuyv, yuyv)
    }

    fn new(width: usize, height: usize, encoding: Encoding, bytes: Vec<u8>) -> Self {
        assert!(width > 0 && height > 0, "an image needs at least one pixel");
        assert_eq!(
            bytes.len(),
            encoding.row_length(width) * height,
            "wrong number of bytes for {width} x {height} pixels"
        );
        Self {
            frame: Frame::default(),
            width,
            height,
            encoding,
            bytes: Arc::new(bytes),
        }
    }

    /// The same pixels, with the name and the time that a camera gives them.
    pub fn stamped(mut self, name: impl Into<Arc<str>>, taken: Time) -> Self {
        (self.frame.name, self.frame.taken) = (name.into(), taken);
        self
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

    /// How to read [`bytes`](Self::bytes).
    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// The pixels as the camera gave them, row by row with no padding.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The pixels, row by row. This converts the whole of a YUYV image.
    pub fn pixels(&self) -> Cow<'_, [Rgb]> {
        match self.encoding {
            Encoding::Rgb => self.bytes.as_chunks().0.into(),
            Encoding::Yuyv => {
                let convert = |&[left, u, right, v]: &[u8; 4]| [rgb(left, u, v), rgb(right, u, v)];
                let pairs = self.bytes.as_chunks().0.iter().map(convert);
                Vec::from_iter(pairs).into_flattened().into()
            }
        }
    }

    /// The pixel in column `x` of row `y`.
    #[inline]
    pub fn pixel(&self, x: usize, y: usize) -> Rgb {
        self.encoding.to_rgb(self.channels(x, y))
    }

    /// The pixel at a point, if that is in the frame.
    #[inline]
    pub(crate) fn pixel_at(&self, point: Vec2) -> Option<Rgb> {
        self.locate(point).map(|(x, y)| self.pixel(x, y))
    }

    /// The column and the row of a point, if that is in the frame.
    #[inline]
    pub(crate) fn locate(&self, point: Vec2) -> Option<(usize, usize)> {
        // By way of `i32`, which is one instruction where `usize` is a dozen.
        let (x, y) = (point.x as i32 as usize, point.y as i32 as usize);
        let is_inside = point.x >= 0.0 && point.y >= 0.0 && x < self.width && y < self.height;
        is_inside.then_some((x, y))
    }

    /// A pixel as it is stored: red, green and blue, or Y, U and V.
    #[inline]
    pub(crate) fn channels(&self, x: usize, y: usize) -> [u8; 3] {
        let index = y * self.width + x;
        match self.encoding {
            Encoding::Rgb => self.bytes.as_chunks().0[index],
            Encoding::Yuyv => yuv(self.bytes.as_chunks().0, index),
        }
    }

    /// Adds what `read` makes of the channels of `count` pixels to `found`. They start at `(x, y)`,
    /// and are `stride` apart in reading order. This is the hot loop, so each encoding has its own.
    #[inline]
    pub(crate) fn scan<T>(
        &self,
        (x, y): (usize, usize),
        stride: usize,
        count: usize,
        found: &mut Vec<T>,
        read: impl Fn([u8; 3]) -> T,
    ) {
        let first = y * self.width + x;
        let indices = (0..count).map(|i| first + i * stride);
        let bytes = self.bytes.as_slice();
        match self.encoding {
            Encoding::Rgb => found.extend(indices.map(|i| read(bytes.as_chunks().0[i]))),
            Encoding::Yuyv => found.extend(indices.map(|i| read(yuv(bytes.as_chunks().0, i)))),
        }
    }

    /// The same for each pixel's [`luma`], which a YUYV image has ready.
    pub(crate) fn scan_luma(
        &self,
        start: (usize, usize),
        stride: usize,
        count: usize,
        found: &mut Vec<u8>,
    ) {
        match self.encoding {
            Encoding::Rgb => self.scan(start, stride, count, found, luma),
            Encoding::Yuyv => {
                self.scan(start, stride, count, found, |[y, ..]| y.saturating_sub(16));
            }
        }
    }
}

#[inline]
fn yuv(pairs: &[[u8; 4]], index: usize) -> [u8; 3] {
    let pair = &pairs[index / 2];
    [pair[index % 2 * 2], pair[1], pair[3]]
}

/// How bright a colour is, from 0 to 219: BT.601's Y without its offset.
#[inline]
pub(crate) fn luma(pixel: Rgb) -> u8 {
    let [red, green, blue] = pixel.map(u32::from);
    ((66 * red + 129 * green + 25 * blue + 128) >> 8) as u8
}

/// ITU-R BT.601 in its limited range, which is V4L2's default for YUYV, with 8 bits of fraction.
#[inline]
fn rgb(y: u8, u: u8, v: u8) -> Rgb {
    let luma = 298 * (i32::from(y) - 16) + 128;
    let (u, v) = (i32::from(u) - 128, i32::from(v) - 128);
    let level = |chroma: i32| ((luma + chroma) >> 8).clamp(0, 255) as u8;
    [level(409 * v), level(-100 * u - 208 * v), level(516 * u)]
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Image({} x {}, {:?}, {:?})",
            self.width, self.height, self.encoding, self.frame
        )
    }
}
