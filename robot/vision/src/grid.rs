//! The colours of evenly spaced pixels.

use std::ops::Range;

use glam::Vec2;

use crate::table::Cells;
use crate::{Colour, Image};

/// Where square cells lie in an image.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lattice {
    /// The top left pixel of the first cell.
    origin: [usize; 2],
    /// The side of a cell, in pixels.
    pub(crate) step: usize,
}

impl Lattice {
    /// The pixel that stands for a cell.
    pub(crate) fn pixel(self, column: usize, row: usize) -> (usize, usize) {
        let [left, top] = self.origin.map(|edge| edge + self.step / 2);
        (left + column * self.step, top + row * self.step)
    }

    /// From a place in cells to one in pixels.
    pub(crate) fn to_image(self, place: Vec2) -> Vec2 {
        Vec2::from(self.origin.map(|edge| edge as f32)) + place * self.step as f32
    }
}

/// One colour for each cell of a part of an image.
pub(crate) struct Grid {
    pub(crate) lattice: Lattice,
    pub(crate) columns: usize,
    pub(crate) rows: usize,
    colours: Vec<Colour>,
}

impl Grid {
    /// Classifies one pixel in each whole cell of a window, whose ranges are in the image.
    pub(crate) fn sample(
        image: &Image,
        cells: &Cells,
        [across, down]: [Range<usize>; 2],
        step: usize,
    ) -> Self {
        let origin = [across.start, down.start];
        let lattice = Lattice { origin, step };
        let (columns, rows) = (across.len() / step, down.len() / step);
        let mut colours = Vec::with_capacity(columns * rows);
        for row in 0..rows {
            let start = lattice.pixel(0, row);
            image.scan(start, step, columns, &mut colours, |it| cells.colour_of(it));
        }
        Self {
            lattice,
            columns,
            rows,
            colours,
        }
    }

    /// The colours of a row, from left to right.
    pub(crate) fn row(&self, row: usize) -> &[Colour] {
        &self.colours[row * self.columns..][..self.columns]
    }

    pub(crate) fn colour(&self, column: usize, row: usize) -> Colour {
        self.colours[row * self.columns + column]
    }
}
