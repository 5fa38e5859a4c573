//! Symbolic colours, and the palette that defines them.

use std::ops::RangeInclusive;

use glam::Vec3;
use nuclear_ros::{ConfigFile, config};
use serde::{Deserialize, Serialize};

use crate::Rgb;

/// What a pixel looks like.
///
/// The ball's colour comes in grades. No single threshold separates a pale ball from a beige wall
/// in every hall, but a ball is always more strongly coloured than what lies around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(u8);

impl Colour {
    const NEITHER: Self = Self(0);
    /// The lowest bit says carpet, and the others hold the ball's strength. A colour can be a little
    /// of both: the underside of a yellow ball reflects the green below it.
    const CARPET: u8 = 1;

    fn new(is_carpet: bool, ball_strength: u8) -> Self {
        Self(ball_strength & !Self::CARPET | u8::from(is_carpet))
    }

    /// Whether the pixel has the carpet's green.
    pub fn is_carpet(self) -> bool {
        self.0 & Self::CARPET != 0
    }

    /// How strongly the pixel has the ball's colour: its chroma, or less as its hue strays.
    pub fn ball_strength(self) -> u8 {
        self.0 & !Self::CARPET
    }
}

/// The colours of the game. Hues are in degrees: red is 0, yellow 60 and green 120.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Palette {
    /// The version of the file's format, which must be 1.
    pub version: u32,
    /// The hues at which the ball's colour begins, becomes full, starts to fade, and ends.
    /// The default spans orange and yellow.
    pub ball_hue: [f32; 4],
    /// The hues of the carpet.
    pub field_hue: RangeInclusive<f32>,
    /// The least saturation of the carpet, from 0 to 1.
    #[serde(deserialize_with = "config::fraction")]
    pub field_saturation: f32,
    /// The carpet's colour in the light for which the hues hold, if that is known.
    pub carpet: Option<Rgb>,
}

impl ConfigFile for Palette {
    const FILE: &str = "classifier.yaml";
    const DEFAULTS: &str = include_str!("../config/classifier.yaml");

    /// Says which values disagree, if any do.
    fn check(&self) -> Result<(), String> {
        if self.version != Self::VERSION {
            return Err(format!(
                "version must be {}, found {}: make the file again with `darwin table`",
                Self::VERSION,
                self.version
            ));
        }
        let (ball, field) = (self.ball_hue, &self.field_hue);
        let is_rising = ball.is_sorted() && ball[0] < ball[3] && ball[3] - ball[0] <= 360.0;
        if !(is_rising && ball[0].abs() <= 360.0) {
            return Err(format!(
                "ball_hue must rise, from within ±360 and by at most 360 in all, found {ball:?}"
            ));
        }
        // `colour_of` counts the hues from magenta to red as negative.
        let (start, end) = (*field.start(), *field.end());
        match [-60.0, start, end, 300.0].is_sorted() {
            true => Ok(()),
            false => Err(format!(
                "field_hue must rise, within -60 to 300, found {start} to {end}"
            )),
        }
    }
}

impl Default for Palette {
    fn default() -> Self {
        Self::compiled_in()
    }
}

impl Palette {
    /// The version of the file's format that this program reads and writes.
    pub(crate) const VERSION: u32 = 1;
    /// From this level up, a channel may have been brighter than the sensor can tell.
    const CLIPPED: f32 = 240.0;
    /// Below this chroma a hue is mostly sensor noise.
    pub(crate) const LEAST_CHROMA: f32 = 12.0;

    /// The colour of a pixel that is `seen` in a light with these `gains`.
    pub(crate) fn colour_under(&self, seen: Vec3, gains: Vec3) -> Colour {
        // Only the tint is taken out: strengths stay in the units of the frame's own pixels.
        let white_balanced = seen * gains.y / gains;
        let is_clipped = seen.cmpge(Vec3::splat(Self::CLIPPED));
        if gains.y <= 1.0 || !is_clipped.any() || is_clipped.all() {
            return self.colour_of(white_balanced);
        }
        // A channel that the brighter light has clipped could be anything up to that much more.
        let guesses = [0.0, 0.5, 1.0].map(|share| {
            let more = white_balanced * gains.y.powf(share);
            self.colour_of(Vec3::select(is_clipped, more, white_balanced))
        });
        let strongest = guesses.iter().map(|guess| guess.ball_strength()).max();
        let chroma = seen.max_element() - seen.min_element();
        Colour::new(
            guesses[0].is_carpet(),
            strongest.unwrap_or(0).min(chroma as u8),
        )
    }

    fn colour_of(&self, rgb: Vec3) -> Colour {
        let (hue, chroma) = hue_and_chroma(rgb);
        if chroma < Self::LEAST_CHROMA {
            return Colour::NEITHER;
        }
        let is_saturated = chroma >= self.field_saturation * rgb.max_element();
        let is_carpet = self.field_hue.contains(&hue) && is_saturated;
        let [begin, full, fading, end] = self.ball_hue;
        // Hues go round, so a red ball's may begin below 0.
        let turns = ((hue - begin) / 360.0 + 8.0) as i32 - 8;
        let hue = hue - 360.0 * turns as f32;
        let rise = (hue - begin) / (full - begin);
        let fall = (end - hue) / (end - fading);
        Colour::new(is_carpet, (chroma * rise.min(fall).clamp(0.0, 1.0)) as u8)
    }
}

/// A colour's hue, from -60 to 300 degrees, and its chroma. Grey has no hue, and gets NaN.
pub(crate) fn hue_and_chroma(rgb: Vec3) -> (f32, f32) {
    let Vec3 {
        x: red,
        y: green,
        z: blue,
    } = rgb;
    let value = rgb.max_element();
    let chroma = value - rgb.min_element();
    let (primary, towards) = if value == red {
        (0.0, green - blue)
    } else if value == green {
        (120.0, blue - red)
    } else {
        (240.0, red - green)
    };
    (primary + 60.0 * towards / chroma, chroma)
}
