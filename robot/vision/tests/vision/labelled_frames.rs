//! Scores on real frames from the RoboCup Middle Size League (see docs/vision.md).

use std::path::PathBuf;

use darwin_field::Dimensions;
use darwin_vision::{self as vision, BallSettings, Circle, Image, Label, LookUpTable, Palette};
use darwin_vision::{list_frames, read_frame};
use image::{Rgb, RgbImage, imageops};

const LEAST_RECALL: f32 = 0.80;
const LEAST_PRECISION: f32 = 0.90;

/// Smaller balls need not be found, and finding them is no error.
fn must_be_found(label: &Label) -> bool {
    label.max.x - label.min.x >= 12.0
}

fn matches(label: &Label, ball: &Circle) -> bool {
    let side = (label.max - label.min).max_element();
    ball.centre.clamp(label.min, label.max) == ball.centre
        && (0.5..=2.0).contains(&(2.0 * ball.radius / side))
}

fn folder() -> PathBuf {
    let data = std::env::var_os("NUCLEAR_ROS_TEST_DATA").expect("NUCLEAR_ROS_TEST_DATA is not set");
    PathBuf::from(data).join("robocup-msl-camera")
}

fn balls(prefix: &str) -> Vec<Label> {
    let mut labels = vision::read_labels(&folder().join("labels.csv")).unwrap();
    labels.retain(|label| label.label == "ball" && label.image.starts_with(prefix));
    labels
}

/// Recall and precision on the frames whose names start with `prefix`, each altered by `change`.
fn score(
    title: &str,
    prefix: &str,
    palette: &Palette,
    change: impl Fn(RgbImage) -> RgbImage,
) -> (f32, f32) {
    let mut missed = balls(prefix);
    let count_required =
        |labels: &[Label]| labels.iter().filter(|it| must_be_found(it)).count() as f32;
    let required = count_required(&missed);

    let table = LookUpTable::new(palette);
    let (mut right, mut reported) = (0.0, 0.0);
    for file in list_frames(&folder().join("images")).unwrap() {
        if !file
            .file_name()
            .unwrap()
            .to_string_lossy()
            .starts_with(prefix)
        {
            continue;
        }
        let original = read_frame(&file).unwrap();
        let rgb = original.pixels().as_flattened().to_vec();
        let changed = change(
            RgbImage::from_raw(original.width() as u32, original.height() as u32, rgb).unwrap(),
        );
        let image = Image::from_rgb(
            changed.width() as usize,
            changed.height() as usize,
            changed.into_raw(),
        );
        let scale = original.size().x / image.size().x;
        let view = vision::find_field(&vision::classify(&image, &table));
        for ball in
            vision::find_balls(&view, &BallSettings::default(), &Dimensions::default()).balls
        {
            let ball = Circle {
                centre: ball.seen.centre * scale,
                radius: ball.seen.radius * scale,
            };
            reported += 1.0;
            if let Some(hit) = missed
                .iter()
                .position(|label| *label.image == *original.frame.name && matches(label, &ball))
            {
                missed.remove(hit);
                right += 1.0;
            }
        }
    }
    let (recall, precision) = (1.0 - count_required(&missed) / required, right / reported);
    println!("{title}: recall {recall:.2} of {required}, precision {precision:.2} of {reported}");
    (recall, precision)
}

fn recolour(mut image: RgbImage, mut change: impl FnMut([f32; 3]) -> [f32; 3]) -> RgbImage {
    for Rgb(pixel) in image.pixels_mut() {
        *pixel = change(pixel.map(f32::from)).map(|channel| channel as u8);
    }
    image
}

fn gains([red, green, blue]: [f32; 3]) -> impl Fn(RgbImage) -> RgbImage {
    move |image| recolour(image, |[r, g, b]| [r * red, g * green, b * blue])
}

fn saturation(factor: f32) -> impl Fn(RgbImage) -> RgbImage {
    move |image| {
        recolour(image, |[r, g, b]| {
            let grey = 0.299 * r + 0.587 * g + 0.114 * b;
            [r, g, b].map(|channel| grey + factor * (channel - grey))
        })
    }
}

fn noise(image: RgbImage) -> RgbImage {
    let mut random = fastrand::Rng::with_seed(1);
    recolour(image, |rgb| {
        rgb.map(|channel| channel + 20.0 * (random.f32() - 0.5))
    })
}

fn resize(factor: f32) -> impl Fn(RgbImage) -> RgbImage {
    move |image| {
        let [width, height] =
            [image.width(), image.height()].map(|side| (side as f32 * factor) as u32);
        imageops::resize(&image, width, height, imageops::FilterType::Triangle)
    }
}

#[test]
#[ignore = "needs the labelled frames in NUCLEAR_ROS_TEST_DATA"]
fn labelled_frames_of_each_venue_meet_the_targets() {
    for (title, prefix) in [("all", ""), ("De Locht", "2019"), ("Bangkok", "2022")] {
        let (recall, precision) = score(title, prefix, &Palette::default(), |image| image);
        assert!(
            recall >= LEAST_RECALL && precision >= LEAST_PRECISION,
            "{title}"
        );
    }
}

#[test]
#[ignore = "needs the labelled frames in NUCLEAR_ROS_TEST_DATA"]
fn labelled_frames_score_nearly_as_well_from_a_different_camera() {
    const SLACK: f32 = 0.05;
    let changes: [(&str, &dyn Fn(RgbImage) -> RgbImage); _] = [
        ("darker", &gains([0.6; 3])),
        ("brighter", &gains([1.3; 3])),
        ("warmer", &gains([1.08, 1.0, 0.88])),
        ("cooler", &gains([0.92, 1.0, 1.1])),
        ("paler", &saturation(0.7)),
        ("more vivid", &saturation(1.4)),
        ("blurred", &|image| imageops::blur(&image, 1.5)),
        ("noisy", &noise),
        ("smaller", &resize(0.7)),
        ("larger", &resize(1.5)),
    ];
    for (title, change) in changes {
        let (recall, precision) = score(title, "", &Palette::default(), change);
        assert!(
            recall >= LEAST_RECALL - SLACK && precision >= LEAST_PRECISION - SLACK,
            "{title}"
        );
    }
}

#[test]
#[ignore = "needs the labelled frames in NUCLEAR_ROS_TEST_DATA"]
fn labelled_frames_meet_the_targets_with_a_table_from_five_boxes() {
    for (title, prefix) in [("De Locht, learnt", "2019"), ("Bangkok, learnt", "2022")] {
        let mut boxes = balls(prefix);
        boxes.retain(must_be_found);
        let five: Vec<_> = (0..5).map(|i| boxes[i * boxes.len() / 5].clone()).collect();
        let palette = vision::learn_palette(&folder().join("images"), &five).unwrap();
        let (recall, precision) = score(title, prefix, &palette, |image| image);
        assert!(
            recall >= LEAST_RECALL && precision >= LEAST_PRECISION,
            "{palette:?}"
        );
    }
}
