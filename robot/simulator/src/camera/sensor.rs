//! What the lens and the sensor add to a picture: darker corners, and noise.

use crate::chance::Chance;

/// How many bytes of noise there are for a row to start among.
const SPARE: usize = 1 << 13;
/// The deviation of U and V, relative to that of the luma.
const CHROMA_NOISE: f32 = 0.7;
/// A gain of one.
const UNITY: f32 = 128.0;
/// The bytes of a black pair.
const BLACK: [i16; 4] = [16, 128, 16, 128];

/// The flaws of one size and quality of camera.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Flaws {
    pub(super) size: [usize; 2],
    pub(super) noise: f32,
    pub(super) vignette: f32,
}

pub(super) struct Sensor {
    pub(super) flaws: Flaws,
    /// For each byte of a row. Its gain is the sum of this and its row's.
    column_gains: Vec<i16>,
    row_gains: Vec<i16>,
    black: Vec<i16>,
    /// Black, with noise.
    grain: Vec<i16>,
}

impl Sensor {
    pub(super) fn new(flaws: Flaws, chance: &mut Chance) -> Self {
        let [width, height] = flaws.size;
        let diagonal = (width as f32).hypot(height as f32);
        let loss = |pixel: usize, of: usize| {
            let from_centre = (2.0 * pixel as f32 + 1.0 - of as f32) / diagonal;
            (UNITY * flaws.vignette * from_centre * from_centre).round() as i16
        };
        let grain = (0..2 * width + SPARE).map(|byte| {
            let deviation = flaws.noise * [1.0, CHROMA_NOISE][byte % 2];
            BLACK[byte % 4] + chance.bell(deviation).round() as i16
        });
        Self {
            flaws,
            column_gains: (0..2 * width).map(|it| -loss(it / 2, width)).collect(),
            row_gains: ((0..height).map(|it| UNITY as i16 - loss(it, height))).collect(),
            black: BLACK.repeat(width / 2),
            grain: grain.collect(),
        }
    }

    /// Works in 16 bits throughout, which the compiler turns into vector instructions.
    pub(super) fn expose(&self, yuyv: &mut [u8], chance: &mut Chance) {
        for (row, &row_gain) in yuyv.chunks_mut(self.black.len()).zip(&self.row_gains) {
            let grain = &self.grain[4 * chance.below(SPARE / 4)..];
            let columns = self.column_gains.iter().zip(&self.black).zip(grain);
            for (byte, ((&gain, &black), &grain)) in row.iter_mut().zip(columns) {
                let signal = ((i16::from(*byte) - black) * (row_gain + gain) + 64) >> 7;
                *byte = (signal + grain).clamp(0, 255) as u8;
            }
        }
    }
}
