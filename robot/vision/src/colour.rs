//! Symbolic colours, and the look-up table that gives a pixel its own.

use std::ops::RangeInclusive;

use nuclear_ros::config;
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
    /// The hues at which the ball's colour begins, becomes full, starts to fade, and ends.
    /// The default spans orange and yellow.
    pub ball_hue: [f32; 4],
    /// The hues of the carpet.
    pub field_hue: RangeInclusive<f32>,
    /// The least saturation of the carpet, from 0 to 1.
    #[serde(deserialize_with = "config::fraction")]
    pub field_saturation: f32,
}

impl Default for Palette {
    fn default() -> Self {
        crate::defaults(Self::DEFAULTS)
    }
}

impl Palette {
    /// The text of the settings file that is compiled in.
    pub const DEFAULTS: &str = include_str!("../../config/classifier.yaml");
    /// Below this chroma a hue is mostly sensor noise.
    const LEAST_CHROMA: f32 = 12.0;

    /// Says which values disagree, if any do.
    pub fn check(&self) -> Result<(), String> {
        let (ball, field) = (self.ball_hue, &self.field_hue);
        if !(ball.is_sorted() && ball[0] < ball[3] && ball[3] - ball[0] <= 360.0) {
            return Err(format!(
                "ball_hue must rise, by at most 360 in all, found {ball:?}"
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

    fn colour_of(&self, rgb: [f32; 3]) -> Colour {
        let [red, green, blue] = rgb;
        let value = red.max(green).max(blue);
        let chroma = value - red.min(green).min(blue);
        if chroma < Self::LEAST_CHROMA {
            return Colour::NEITHER;
        }
        let hue = 60.0
            * if value == red {
                (green - blue) / chroma
            } else if value == green {
                2.0 + (blue - red) / chroma
            } else {
                4.0 + (red - green) / chroma
            };
        let is_carpet = self.field_hue.contains(&hue) && chroma >= self.field_saturation * value;
        let [begin, full, fading, end] = self.ball_hue;
        // Hues go round, so a red ball's may begin below 0.
        let hue = begin + (hue - begin).rem_euclid(360.0);
        let rise = (hue - begin) / (full - begin);
        let fall = (end - hue) / (end - fading);
        Colour::new(is_carpet, (chroma * rise.min(fall).clamp(0.0, 1.0)) as u8)
    }
}

/// The leading bits of each channel that index the table.
const BITS: usize = 6;
const CELLS: usize = 1 << (3 * BITS);

/// A pixel's colour in one memory access, however the colours were defined.
pub struct LookUpTable(Box<[Colour; CELLS]>);

impl Default for LookUpTable {
    /// A table that knows no colour.
    fn default() -> Self {
        Self::from_fn(|_| Colour::NEITHER)
    }
}

impl LookUpTable {
    /// Tabulates a palette.
    pub fn new(palette: &Palette) -> Self {
        let step = (256 >> BITS) as f32;
        Self::from_fn(|cell| {
            let levels = [2, 1, 0].map(|channel| (cell >> (channel * BITS)) % (1 << BITS));
            palette.colour_of(levels.map(|level| (level as f32 + 0.5) * step))
        })
    }

    fn from_fn(colour_of_cell: impl Fn(usize) -> Colour) -> Self {
        let cells: Box<[Colour]> = (0..CELLS).map(colour_of_cell).collect();
        Self(cells.try_into().expect("one colour was made for each cell"))
    }

    /// The colour of a pixel.
    pub fn colour_of(&self, pixel: Rgb) -> Colour {
        let [red, green, blue] = pixel.map(|channel| usize::from(channel) >> (8 - BITS));
        self.0[red << (2 * BITS) | green << BITS | blue]
    }
}
