//! Frames in files: finding them in a folder, and decoding them.

use std::fs;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbImage};

use crate::Image;

const MOST_MEGAPIXELS: u64 = 50;
const MOST_MEGABYTES: u64 = 200;

/// Why a folder gives no frames.
#[derive(Debug, thiserror::Error)]
pub enum FolderError {
    /// The folder is missing, or may not be read.
    #[error("cannot read the folder {0}: {1}")]
    Unreadable(PathBuf, io::Error),
    /// No file in it is named like a frame.
    #[error(
        "{0} has no .jpg, .jpeg or .png files: name the folder that holds the frames themselves"
    )]
    Empty(PathBuf),
    /// Every frame had to be skipped.
    #[error("none of the frames in {0} could be read")]
    NothingReadable(PathBuf),
}

/// Why a file gives no frame.
#[derive(Debug, thiserror::Error)]
pub enum FrameError {
    /// The file is missing, or may not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is a folder, a pipe or a device.
    #[error("it is not a regular file")]
    NotAFile,
    /// It has too many bytes.
    #[error("it is larger than the limit of {MOST_MEGABYTES} MB")]
    TooLong,
    /// It has too many pixels.
    #[error("{0} x {1} pixels is more than the limit of {MOST_MEGAPIXELS} megapixels")]
    TooLarge(u32, u32),
    /// Whatever its name says, it holds something else.
    #[error("it is neither a JPEG nor a PNG image")]
    UnknownFormat,
    /// Its end is missing.
    #[error("it is truncated")]
    Truncated,
    /// The decoder refused it.
    #[error("it is damaged: {}", .0.to_string().trim_end())]
    Damaged(#[from] image::ImageError),
}

/// The JPEG and PNG files directly inside `folder`, in name order. There is at least one.
pub fn list_frames(folder: &Path) -> Result<Vec<PathBuf>, FolderError> {
    let mut files: Vec<PathBuf> = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .map_err(|cause| FolderError::Unreadable(folder.into(), cause))?;
    files.sort();
    let others: Vec<PathBuf> = files
        .extract_if(.., |file| !is_named_like_a_frame(file))
        .collect();
    // There may be a label file for every frame, so only a few are named.
    const NAMED: usize = 5;
    for other in others.iter().take(NAMED) {
        tracing::info!(
            "ignored {}: it is not named .jpg, .jpeg or .png",
            other.display()
        );
    }
    if others.len() > NAMED {
        tracing::info!("ignored {} more like that", others.len() - NAMED);
    }
    if files.is_empty() {
        Err(FolderError::Empty(folder.into()))
    } else {
        Ok(files)
    }
}

/// Whether the extension, in either case, is that of a JPEG or a PNG.
pub fn is_named_like_a_frame(file: &Path) -> bool {
    matches!(
        ImageFormat::from_path(file),
        Ok(ImageFormat::Jpeg | ImageFormat::Png)
    )
}

/// Decodes a JPEG or PNG file, turned upright as its Exif data says, and names the frame after it.
pub fn read_frame(file: &Path) -> Result<Image, FrameError> {
    let metadata = fs::metadata(file)?;
    if !metadata.is_file() {
        return Err(FrameError::NotAFile);
    }
    if metadata.len() > MOST_MEGABYTES * 1_000_000 {
        return Err(FrameError::TooLong);
    }
    let rgb = decode_rgb(&fs::read(file)?)?;
    let mut image = Image::from_rgb(rgb.width() as usize, rgb.height() as usize, rgb.into_raw());
    image.frame.name = file
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into();
    Ok(image)
}

/// Decodes a JPEG or a PNG that is in memory, turned upright as its Exif data says.
pub fn decode_rgb(bytes: &[u8]) -> Result<RgbImage, FrameError> {
    let format = match image::guess_format(bytes) {
        Ok(ImageFormat::Jpeg) if !jpeg_is_complete(bytes) => return Err(FrameError::Truncated),
        Ok(format @ (ImageFormat::Jpeg | ImageFormat::Png)) => format,
        _ => return Err(FrameError::UnknownFormat),
    };
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MOST_MEGAPIXELS * 1_000_000 {
        return Err(FrameError::TooLarge(width, height));
    }
    let orientation = decoder.orientation()?;
    let mut decoded = DynamicImage::from_decoder(decoder)?;
    decoded.apply_orientation(orientation);
    Ok(decoded.into_rgb8())
}

/// Whether a JPEG reaches its end marker. The decoder would fill in what is missing, and say nothing.
fn jpeg_is_complete(mut bytes: &[u8]) -> bool {
    loop {
        bytes = match bytes {
            [] => return false,
            [0xFF, 0xD9, ..] => return true,
            // A segment with a length is skipped whole: a thumbnail in it has an end marker too.
            [0xFF, 0xC0..=0xCF | 0xDA..=0xFE, high, low, ..] => {
                let length = usize::from(u16::from_be_bytes([*high, *low]));
                bytes.get(2 + length..).unwrap_or_default()
            }
            [_, rest @ ..] => rest,
        }
    }
}
