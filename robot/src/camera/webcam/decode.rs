//! From a camera's bytes to an [`Image`].

use nuclear_ros::Time;

use super::settings::Format;
use crate::vision::{FrameError, Image, decode_rgb};

/// What the camera agreed to send.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub(super) format: Format,
    pub(super) width: usize,
    pub(super) height: usize,
    /// The bytes from one row of YUYV to the next, which may include padding.
    pub(super) stride: usize,
    pub(super) upside_down: bool,
}

/// A frame as the driver hands it over.
pub(super) struct RawFrame<'a> {
    pub(super) layout: Layout,
    pub(super) bytes: &'a [u8],
    /// Whether the driver knows that part of it was lost.
    pub(super) is_flagged: bool,
}

#[derive(Debug, thiserror::Error)]
enum Corruption {
    #[error("the driver lost part of it")]
    Flagged,
    #[error("it is not of the size that the camera agreed to")]
    WrongSize,
    #[error(transparent)]
    Jpeg(#[from] FrameError),
}

/// Decodes a camera's frames, and counts them.
#[derive(Default)]
pub(super) struct Decoder {
    frames: u64,
    corrupt: u64,
}

impl Decoder {
    /// A corrupt frame gives nothing. The 1st, 2nd, 4th and so on are logged.
    pub(super) fn decode(&mut self, raw: &RawFrame, taken: Time) -> Option<Image> {
        self.frames += 1;
        match raw.upright() {
            Ok(image) => Some(image.stamped(format!("webcam-{:06}", self.frames), taken)),
            Err(cause) => {
                self.corrupt += 1;
                if self.corrupt.is_power_of_two() {
                    let Self { frames, corrupt } = self;
                    tracing::warn!("skipped a frame ({corrupt} of {frames} so far): {cause}");
                }
                None
            }
        }
    }
}

impl RawFrame<'_> {
    fn upright(&self) -> Result<Image, Corruption> {
        match self.layout.format {
            _ if self.is_flagged => Err(Corruption::Flagged),
            Format::Yuyv => self.yuyv(),
            Format::Mjpg => self.mjpg(),
        }
    }

    fn yuyv(&self) -> Result<Image, Corruption> {
        let Layout { width, height, .. } = self.layout;
        let stride = self.layout.stride.max(2 * width);
        let is_possible = width > 0 && width % 2 == 0 && height > 0;
        if !is_possible || self.bytes.len() < stride * (height - 1) + 2 * width {
            return Err(Corruption::WrongSize);
        }
        let rows = self.bytes.chunks(stride).take(height);
        let rows = rows.map(|row| row[..2 * width].as_chunks().0);
        let mut pairs = Vec::with_capacity(width / 2 * height);
        if self.layout.upside_down {
            let turn = |&[left, u, right, v]: &[u8; 4]| [right, u, left, v];
            rows.rev()
                .for_each(|row| pairs.extend(row.iter().rev().map(turn)));
        } else {
            rows.for_each(|row| pairs.extend_from_slice(row));
        }
        Ok(Image::from_yuyv(width, height, pairs.into_flattened()))
    }

    /// Cameras often leave out the Huffman tables. The decoder then takes the standard ones.
    fn mjpg(&self) -> Result<Image, Corruption> {
        let Layout { width, height, .. } = self.layout;
        let image = decode_rgb(self.bytes)?;
        if (image.width() as usize, image.height() as usize) != (width, height) {
            return Err(Corruption::WrongSize);
        }
        let mut rgb = image.into_raw();
        if self.layout.upside_down {
            rgb.as_chunks_mut::<3>().0.reverse();
        }
        Ok(Image::from_rgb(width, height, rgb))
    }
}

#[cfg(test)]
mod tests {
    use image::codecs::jpeg::JpegEncoder;

    use super::*;
    use crate::vision::Rgb;

    fn frame(format: Format, [width, height, stride]: [usize; 3], bytes: &[u8]) -> RawFrame<'_> {
        RawFrame {
            layout: Layout {
                format,
                width,
                height,
                stride,
                upside_down: false,
            },
            bytes,
            is_flagged: false,
        }
    }

    fn decode(raw: &RawFrame) -> Image {
        Decoder::default().decode(raw, Time::ZERO).unwrap()
    }

    fn is_near(found: Rgb, expected: Rgb) -> bool {
        (0..3).all(|channel| found[channel].abs_diff(expected[channel]) <= 3)
    }

    /// 32 x 16 pixels: orange on the left, and green on the right.
    fn jpeg() -> Vec<u8> {
        let colour = |x, _| {
            image::Rgb(if x < 16 {
                [250, 120, 20]
            } else {
                [40, 130, 50]
            })
        };
        let mut bytes = Vec::new();
        let mut encoder = JpegEncoder::new_with_quality(&mut bytes, 95);
        (encoder.encode_image(&image::RgbImage::from_fn(32, 16, colour))).unwrap();
        bytes
    }

    #[test]
    fn yuyv_gives_the_standards_colour_bars() {
        for ([y, u, v], expected) in [
            ([16, 128, 128], [0, 0, 0]),
            ([235, 128, 128], [255, 255, 255]),
            ([81, 90, 240], [255, 0, 0]),
            ([145, 54, 34], [0, 255, 0]),
            ([41, 240, 110], [0, 0, 255]),
        ] {
            let image = decode(&frame(Format::Yuyv, [2, 1, 4], &[y, u, y, v]));
            assert!(is_near(image.pixel(1, 0), expected), "{expected:?}");
        }
    }

    #[test]
    fn padding_is_skipped_and_an_upside_down_frame_is_turned() {
        let bytes = [235, 128, 16, 128, 99, 99, 16, 128, 126, 128];
        let mut raw = frame(Format::Yuyv, [2, 2, 6], &bytes);
        let greys = |image: Image| Vec::from_iter(image.pixels().iter().map(|pixel| pixel[0]));
        assert_eq!(greys(decode(&raw)), [255, 0, 0, 128]);
        raw.layout.upside_down = true;
        assert_eq!(greys(decode(&raw)), [128, 0, 0, 255]);
    }

    #[test]
    fn mjpg_decodes_alike_without_its_huffman_tables_and_with_padding() {
        let whole = jpeg();
        let mut bare = whole.clone();
        while let Some(at) = bare.windows(2).position(|marker| marker == [0xFF, 0xC4]) {
            let length = usize::from(u16::from_be_bytes([bare[at + 2], bare[at + 3]]));
            bare.drain(at..at + 2 + length);
        }
        assert!(bare.len() + 400 < whole.len());
        bare.extend([0; 7]);

        let [whole, bare] = [whole, bare].map(|it| decode(&frame(Format::Mjpg, [32, 16, 0], &it)));
        assert!(is_near(bare.pixel(4, 8), [250, 120, 20]));
        assert_eq!(whole.pixels(), bare.pixels());
    }

    #[test]
    fn corrupt_frames_are_counted_and_skipped() {
        let jpeg = jpeg();
        let good = || frame(Format::Mjpg, [32, 16, 0], &jpeg);
        let corrupt = [
            frame(Format::Yuyv, [2, 2, 4], &[128; 7]),
            frame(Format::Mjpg, [32, 16, 0], &[]),
            frame(Format::Mjpg, [32, 16, 0], &jpeg[..jpeg.len() - 10]),
            frame(Format::Mjpg, [32, 16, 0], &jpeg[10..]),
            frame(Format::Mjpg, [16, 32, 0], &jpeg),
            RawFrame {
                is_flagged: true,
                ..good()
            },
        ];
        let mut decoder = Decoder::default();
        for raw in &corrupt {
            assert!(decoder.decode(raw, Time::ZERO).is_none());
        }
        assert!(decoder.decode(&good(), Time::ZERO).is_some());
        assert_eq!((decoder.corrupt, decoder.frames), (6, 7));
    }
}
