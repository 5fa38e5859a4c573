//! Learning a venue's colours from a few frames with boxes.
//!
//! What is learnt is two ranges of hues, and not the set of pixel values that happened to be in the
//! boxes. So a few frames are enough, and the result holds in shadow and glare that they did not show.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3};

use crate::colour::hue_and_chroma;
use crate::{FrameError, Image, Label, Palette, read_frame};

/// Each box gives this many pixels across and down, so that a near ball counts no more than a far one.
const SAMPLES: usize = 24;
/// How far from their commonest hue, in degrees, pixels are still taken to show the same thing.
const SPREAD: f32 = 40.0;
/// The least that the ball's commonest hue must differ from the carpet's.
const LEAST_DIFFERENCE: f32 = 25.0;

/// Why boxes give no palette.
#[derive(Debug, thiserror::Error)]
pub enum VenueError {
    /// No box is labelled `ball`.
    #[error("no box is labelled `ball`")]
    NoBall,
    /// A frame that a box names cannot be used.
    #[error("cannot use the frame {0}: {1}")]
    Frame(PathBuf, FrameError),
    /// A box is not in its frame, or is not in pixels.
    #[error("a box in {0} covers no pixel of it: give the corners in pixels from the top left")]
    Outside(String),
    /// The ball or the carpet is white, grey or black.
    #[error("the {0} has hardly any colour, and vision needs it to: check the boxes")]
    Colourless(&'static str),
    /// The ball has the carpet's hue.
    #[error("the ball's hue, {0:.0}°, is too like the carpet's, {1:.0}°: check the boxes")]
    Alike(f32, f32),
}

/// The colours of the `ball` and `field` boxes in the frames of `folder`. Other boxes are passed over.
///
/// With no `field` box, the carpet is taken from the lower half of each frame that is used.
pub fn learn_palette(folder: &Path, labels: &[Label]) -> Result<Palette, VenueError> {
    let mut frames: BTreeMap<&str, Vec<&Label>> = BTreeMap::new();
    let mut others = BTreeSet::new();
    for label in labels {
        if matches!(&*label.label, "ball" | "field") {
            frames.entry(&label.image).or_default().push(label);
        } else {
            others.insert(&label.label);
        }
    }
    if !others.is_empty() {
        tracing::warn!("only `ball` and `field` boxes are used, and not {others:?}");
    }
    let (mut ball, mut field, mut lower_halves) = (Vec::new(), Vec::new(), Vec::new());
    for (name, labels) in frames {
        let file = folder.join(name);
        let image = read_frame(&file).map_err(|cause| VenueError::Frame(file, cause))?;
        let middle_left = image.size() * Vec2::new(0.0, 0.5);
        lower_halves.extend(pixels(&image, middle_left, image.size(), |_| true));
        for &Label {
            ref label,
            min,
            max,
            ..
        } in labels
        {
            let all = pixels(&image, min, max, |_| true);
            if max.max_element() <= 1.0 || all.is_empty() {
                return Err(VenueError::Outside(name.to_owned()));
            }
            match label.as_str() {
                "ball" => ball.extend(pixels(&image, min, max, |at| at.length() <= 0.8)),
                _ => field.extend(all),
            }
        }
    }
    if ball.is_empty() {
        return Err(VenueError::NoBall);
    }
    let field = if field.is_empty() {
        lower_halves
    } else {
        field
    };
    palette(&Hues::of(&ball, "ball")?, &Hues::of(&field, "carpet")?)
}

/// Pixels from a box. `keep` gets places from -1 to 1 across it.
fn pixels(image: &Image, min: Vec2, max: Vec2, keep: impl Fn(Vec2) -> bool) -> Vec<Vec3> {
    let (middle, half) = (min.midpoint(max), (max - min) / 2.0);
    let along = |i: usize| (2 * i + 1) as f32 / SAMPLES as f32 - 1.0;
    (0..SAMPLES * SAMPLES)
        .map(|i| Vec2::new(along(i % SAMPLES), along(i / SAMPLES)))
        .filter(|&place| keep(place))
        .filter_map(|place| image.pixel_at(middle + place * half))
        .map(|pixel| pixel.map(f32::from).into())
        .collect()
}

/// The pixels whose hues are near the commonest.
struct Hues {
    commonest: f32,
    pixels: Vec<Vec3>,
}

impl Hues {
    fn of(pixels: &[Vec3], thing: &'static str) -> Result<Self, VenueError> {
        let mut coloured = pixels.to_vec();
        coloured.retain(|&pixel| hue_and_chroma(pixel).1 >= 1.5 * Palette::LEAST_CHROMA);
        let mut votes = [0.0; 36];
        for (hue, chroma) in coloured.iter().copied().map(hue_and_chroma) {
            votes[((hue + 60.0) / 10.0) as usize % 36] += chroma;
        }
        let around = |bin: usize| votes[(bin + 35) % 36] + 2.0 * votes[bin] + votes[(bin + 1) % 36];
        let best = (0..36).max_by(|&a, &b| around(a).total_cmp(&around(b)));
        let commonest = 10.0 * best.unwrap_or(0) as f32 - 55.0;
        coloured.retain(|&pixel| turn(commonest, hue_and_chroma(pixel).0).abs() <= SPREAD);
        match 4 * coloured.len() > pixels.len() {
            true => Ok(Self {
                commonest,
                pixels: coloured,
            }),
            false => Err(VenueError::Colourless(thing)),
        }
    }

    /// The value of `measure` that this share of the pixels is under.
    fn quantile(&self, share: f32, measure: impl Fn(Vec3) -> f32) -> f32 {
        let mut values: Vec<f32> = self.pixels.iter().copied().map(measure).collect();
        let index = (share * values.len() as f32) as usize;
        *values.select_nth_unstable_by(index, f32::total_cmp).1
    }

    fn hue(&self, share: f32) -> f32 {
        self.commonest + self.quantile(share, |it| turn(self.commonest, hue_and_chroma(it).0))
    }
}

/// The shorter way from one hue to another, from -180 to 180.
fn turn(from: f32, to: f32) -> f32 {
    (to - from + 180.0).rem_euclid(360.0) - 180.0
}

fn palette(ball: &Hues, carpet: &Hues) -> Result<Palette, VenueError> {
    if turn(ball.commonest, carpet.commonest).abs() < LEAST_DIFFERENCE {
        return Err(VenueError::Alike(ball.commonest, carpet.commonest));
    }
    let (low, high) = (ball.hue(0.1), ball.hue(0.9));
    // A ball whose hues vary in these frames will vary more in others.
    let fade = 10.0 + 1.5 * (high - low);
    let saturation = carpet.quantile(0.5, |it| hue_and_chroma(it).1 / it.max_element());
    let [start, end] = [carpet.hue(0.05) - 25.0, carpet.hue(0.95) + 25.0];
    let [start, end] = [start, end].map(|hue| hue.round().clamp(-60.0, 300.0));
    Ok(Palette {
        version: Palette::VERSION,
        ball_hue: [low - fade, low - 2.0, high + 2.0, high + fade].map(f32::round),
        field_hue: start..=end,
        field_saturation: (50.0 * saturation).round() / 100.0,
        carpet: Some([0, 1, 2].map(|channel| carpet.quantile(0.5, |it| it[channel]) as u8)),
    })
}

impl Palette {
    /// The text of a `classifier.yaml` that holds this palette.
    pub fn to_yaml(&self) -> String {
        let Self {
            version,
            ball_hue,
            field_hue,
            field_saturation,
            carpet,
        } = self;
        let (start, end) = (field_hue.start(), field_hue.end());
        let carpet = carpet.map_or("null".to_owned(), |rgb| format!("{rgb:?}"));
        format!(
            "# A venue's colours, from `darwin table`. docs/vision.md explains the keys.\n\
             version: {version}\n\
             ball_hue: {ball_hue:?}\n\
             field_hue: {{start: {start}, end: {end}}}\n\
             field_saturation: {field_saturation}\n\
             carpet: {carpet}\n"
        )
    }
}
