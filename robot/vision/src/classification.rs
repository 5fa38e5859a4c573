//! Colour classification: from pixels to symbolic colours.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;
use nuclear_ros::{Message, record};
use serde::{Deserialize, Serialize};

use crate::grid::Grid;
use crate::table::Cells;
use crate::{Colour, Image, LookUpTable};

/// The grid has at least this many cells along the frame's shorter side.
const LEAST_CELLS: usize = 120;
/// The widest cell, in pixels. Any ball that is 6 pixels wide covers one's middle.
const WIDEST_CELL: usize = 4;

/// A frame and its colours. Clones share both.
///
/// Only a sparse grid is classified beforehand. Detectors search that, and look up the few
/// other pixels that they need.
#[derive(Clone, Message, Serialize, Deserialize)]
#[message(stamp = self.image.frame.taken, codec = record::msgpack())]
#[serde(into = "(Image, LookUpTable)", from = "(Image, LookUpTable)")]
pub struct ClassifiedImage {
    image: Image,
    table: LookUpTable,
    cells: Cells,
    grid: Arc<Grid>,
}

/// Looks up a grid of a frame's pixels: one in 16 of 640 x 480.
pub fn classify(image: &Image, table: &LookUpTable) -> ClassifiedImage {
    let (width, height) = (image.width(), image.height());
    let step = (width.min(height) / LEAST_CELLS).clamp(1, WIDEST_CELL);
    let cells = table.cells(image.encoding());
    ClassifiedImage {
        cells: cells.clone(),
        image: image.clone(),
        table: table.clone(),
        grid: Grid::sample(image, cells, [0..width, 0..height], step).into(),
    }
}

impl ClassifiedImage {
    /// The frame that was classified.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// The table that classified it.
    pub fn table(&self) -> &LookUpTable {
        &self.table
    }

    /// The colour in column `x` of row `y`.
    #[inline]
    pub fn colour(&self, x: usize, y: usize) -> Colour {
        self.cells.colour_of(self.image.channels(x, y))
    }

    /// The colour at a point, if that is in the frame.
    #[inline]
    pub fn colour_at(&self, point: Vec2) -> Option<Colour> {
        self.image.locate(point).map(|(x, y)| self.colour(x, y))
    }

    pub(crate) fn grid(&self) -> &Grid {
        &self.grid
    }

    /// A finer grid over the box from `min` to `max`, as far as that is in the frame.
    pub(crate) fn closer_look(&self, min: Vec2, max: Vec2, step: usize) -> Grid {
        let max = max.min(self.image.size());
        let window: [Range<usize>; 2] = [0, 1].map(|axis| min[axis] as usize..max[axis] as usize);
        Grid::sample(&self.image, &self.cells, window, step)
    }
}

/// It is saved as what it was made from.
impl From<ClassifiedImage> for (Image, LookUpTable) {
    fn from(classified: ClassifiedImage) -> Self {
        (classified.image, classified.table)
    }
}

impl From<(Image, LookUpTable)> for ClassifiedImage {
    fn from((image, table): (Image, LookUpTable)) -> Self {
        classify(&image, &table)
    }
}
