//! The look-up table that gives a pixel its colour.

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use nuclear_ros::{Message, record};
use serde::{Deserialize, Serialize};

use crate::light::Light;
use crate::{Colour, Encoding, Palette, Rgb};

/// The leading bits of each channel that index the table.
const BITS: usize = 6;
const CELLS: usize = 1 << (3 * BITS);

/// A pixel's colour in one memory access, however the colours were defined. Clones share the table.
///
/// It is filled in for each [`Encoding`] when that is first needed, so no pixel is converted.
#[derive(Clone, Message, Serialize, Deserialize)]
#[message(codec = record::msgpack())]
#[serde(into = "(Palette, Option<Light>)", from = "(Palette, Option<Light>)")]
pub struct LookUpTable {
    cells: Arc<[OnceLock<Cells>; 2]>,
    palette: Arc<Palette>,
    light: Option<Light>,
}

/// The table for one encoding.
#[derive(Clone)]
pub(crate) struct Cells(Arc<[Colour; CELLS]>);

impl Cells {
    /// The colour of a pixel with these three channels.
    #[inline]
    pub(crate) fn colour_of(&self, [first, second, third]: [u8; 3]) -> Colour {
        let level = |channel: u8| usize::from(channel) >> (8 - BITS);
        self.0[level(first) << (2 * BITS) | level(second) << BITS | level(third)]
    }
}

impl LookUpTable {
    /// The table of a palette, for the light that it was written for.
    pub fn new(palette: &Palette) -> Self {
        Self {
            cells: Arc::default(),
            palette: palette.clone().into(),
            light: None,
        }
    }

    /// The same palette in another light, filled in for `encoding`.
    pub(crate) fn under(&self, light: Light, encoding: Encoding) -> Self {
        let table = Self {
            light: Some(light),
            ..Self::new(&self.palette)
        };
        table.cells(encoding);
        table
    }

    pub(crate) fn cells(&self, encoding: Encoding) -> &Cells {
        self.cells[encoding as usize].get_or_init(|| {
            let gains = self.light.map_or(Vec3::ONE, |light| light.gains());
            let middle = |level: usize| (((level << 1 | 1) << (7 - BITS)) % 256) as u8;
            let colour_of = |cell: usize| {
                let channels = [
                    middle(cell >> (2 * BITS)),
                    middle(cell >> BITS),
                    middle(cell),
                ];
                let [red, green, blue] = encoding.to_rgb(channels);
                let seen = Vec3::new(red.into(), green.into(), blue.into());
                self.palette.colour_under(seen, gains)
            };
            let cells: Arc<[Colour]> = (0..CELLS).map(colour_of).collect();
            Cells(cells.try_into().expect("one colour was made for each cell"))
        })
    }

    /// The colours that it is made from.
    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    pub(crate) fn light(&self) -> Option<Light> {
        self.light
    }

    /// The colour of a pixel.
    pub fn colour_of(&self, pixel: Rgb) -> Colour {
        self.cells(Encoding::Rgb).colour_of(pixel)
    }
}

/// A table is saved as what it was made from.
impl From<LookUpTable> for (Palette, Option<Light>) {
    fn from(table: LookUpTable) -> Self {
        (table.palette().clone(), table.light)
    }
}

impl From<(Palette, Option<Light>)> for LookUpTable {
    fn from((palette, light): (Palette, Option<Light>)) -> Self {
        let table = Self::new(&palette);
        Self { light, ..table }
    }
}
