//! Compresses a frame for people to look at.

use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;

use super::Image;

/// From 1 to 100.
const QUALITY: u8 = 75;

/// A frame that is too large for JPEG is logged, and gives no image.
pub(crate) fn encode_jpeg(image: &Image) -> Vec<u8> {
    let mut data = Vec::new();
    let encoded = JpegEncoder::new_with_quality(&mut data, QUALITY).encode(
        image.pixels().as_flattened(),
        image.width() as u32,
        image.height() as u32,
        ExtendedColorType::Rgb8,
    );
    if let Err(cause) = encoded {
        tracing::warn!("cannot compress {}: {cause}", image.frame.name);
    }
    data
}
