//! Reading frames from files as people really save them, and from files that are broken.

use std::fs;
use std::io::Cursor;

use darwin_vision::Image;
use darwin_vision::{FrameError, list_frames, read_frame};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageFormat, RgbImage};

fn picture() -> DynamicImage {
    RgbImage::from_fn(37, 21, |x, y| [x as u8 * 6, y as u8 * 10, 90].into()).into()
}

fn encode(picture: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn read(bytes: &[u8]) -> Result<Image, FrameError> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("frame.jpg");
    fs::write(&file, bytes).unwrap();
    read_frame(&file)
}

/// A JPEG with an extra segment after its start marker.
fn with_segment(jpeg: &[u8], marker: u8, payload: &[u8]) -> Vec<u8> {
    let length = (payload.len() as u16 + 2).to_be_bytes();
    [&jpeg[..2], &[0xFF, marker], &length, payload, &jpeg[2..]].concat()
}

#[test]
fn frames_are_listed_in_name_order_whatever_the_case_of_their_extension() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["c.PNG", "a.jpeg", "labels.csv", "b.JPG", "jpg"] {
        fs::write(folder.path().join(name), "").unwrap();
    }
    let expected = ["a.jpeg", "b.JPG", "c.PNG"].map(|name| folder.path().join(name));
    assert_eq!(list_frames(folder.path()).unwrap(), expected);
}

#[test]
fn a_png_gives_the_same_pixels_at_any_depth_and_under_any_name() {
    let picture = picture();
    for variant in [
        picture.clone(),
        picture.to_rgba8().into(),
        picture.to_rgb16().into(),
    ] {
        let frame = read(&encode(&variant, ImageFormat::Png)).unwrap();
        assert_eq!(frame.pixels().as_flattened(), picture.as_bytes());
    }
}

#[test]
fn grey_and_single_pixel_frames_are_read() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg] {
        let grey = read(&encode(&picture().grayscale(), format)).unwrap();
        assert_eq!((grey.width(), grey.height()), (37, 21));
        assert!(
            grey.pixels()
                .iter()
                .all(|[red, green, blue]| red == green && green == blue)
        );
        let dot = read(&encode(&picture().crop_imm(0, 0, 1, 1), format)).unwrap();
        assert_eq!(dot.pixels().len(), 1);
    }
}

#[test]
fn a_jpeg_is_turned_upright() {
    let turn_clockwise =
        b"Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let jpeg = with_segment(&encode(&picture(), ImageFormat::Jpeg), 0xE1, turn_clockwise);
    let frame = read(&jpeg).unwrap();
    assert_eq!((frame.width(), frame.height()), (21, 37));
}

#[test]
fn bytes_after_the_end_of_a_jpeg_change_nothing() {
    let jpeg = encode(&picture(), ImageFormat::Jpeg);
    let padded = [&jpeg[..], &[0, 0, 0xFF, 0xDA, 0]].concat();
    assert_eq!(
        read(&padded).unwrap().pixels(),
        read(&jpeg).unwrap().pixels()
    );
}

#[test]
fn a_jpeg_cut_anywhere_is_refused_even_if_its_thumbnail_is_whole() {
    let mut thumbnail = Vec::new();
    JpegEncoder::new(&mut thumbnail)
        .encode_image(&picture().thumbnail(4, 4))
        .unwrap();
    let jpeg = with_segment(&encode(&picture(), ImageFormat::Jpeg), 0xE5, &thumbnail);
    assert!(read(&jpeg).is_ok());
    for length in (3..jpeg.len()).rev().step_by(7) {
        assert!(
            matches!(read(&jpeg[..length]), Err(FrameError::Truncated)),
            "{length} bytes"
        );
    }
}

#[test]
fn a_png_cut_short_is_refused() {
    let png = encode(&picture(), ImageFormat::Png);
    assert!(matches!(
        read(&png[..png.len() / 2]),
        Err(FrameError::Damaged(_))
    ));
}

#[test]
fn a_frame_past_a_limit_is_refused_before_it_is_decoded() {
    let mut jpeg = encode(&picture(), ImageFormat::Jpeg);
    let header = jpeg
        .windows(2)
        .position(|marker| marker == [0xFF, 0xC0])
        .unwrap();
    jpeg[header + 5..header + 9].copy_from_slice([10_000_u16.to_be_bytes(); 2].as_flattened());
    assert!(matches!(
        read(&jpeg),
        Err(FrameError::TooLarge(10_000, 10_000))
    ));

    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(200_000_001).unwrap();
    assert!(matches!(read_frame(file.path()), Err(FrameError::TooLong)));
}

#[test]
fn what_is_no_image_is_refused() {
    assert!(matches!(read(b""), Err(FrameError::UnknownFormat)));
    assert!(matches!(read(b"<html>"), Err(FrameError::UnknownFormat)));
    assert!(matches!(
        read_frame(tempfile::tempdir().unwrap().path()),
        Err(FrameError::NotAFile)
    ));
}
