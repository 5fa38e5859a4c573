//! The field's boundary: the line in the image where the carpet ends.

use darwin_body::frame::Odometry;
use darwin_body::{Point, Vector};
use glam::Vec2;
use nuclear_ros::{Message, record};
use serde::{Deserialize, Serialize};

use crate::grid::Grid;
use crate::perspective::Perspective;
use crate::{ClassifiedImage, Frame, Rgb};

/// The most columns that are scanned, whatever the frame's size.
const COLUMNS: usize = 80;
/// A column shows the field if carpet fills this share of it.
const LEAST_CARPET: f32 = 0.03;
/// The number of neighbouring columns that vote on each one's edge.
const VOTERS: usize = 5;
/// The metres of ground that must show beyond the carpet's end. A line at the top of the frame is none.
const LEAST_BARE: f32 = 0.25;

/// The part of a frame that shows the field, which is what detectors search.
///
/// It carries its frame, so a detector cannot pair a boundary with the wrong one.
#[derive(Clone, Message, Serialize, Deserialize)]
#[message(stamp = self.classified.image().frame.taken, codec = record::msgpack())]
pub struct FieldView {
    /// The frame and its colours.
    pub classified: ClassifiedImage,
    /// Where the field ends, if any of it is in view.
    pub boundary: Option<Boundary>,
}

impl FieldView {
    /// Which frame this is.
    pub fn frame(&self) -> &Frame {
        &self.classified.image().frame
    }

    /// The ground at which the carpet ends, in the left, the middle and the right of the frame.
    /// With no carpet in view, that is the nearest ground that the frame shows.
    ///
    /// There is none without a viewpoint, or if the carpet goes on past the frame or out of `range`.
    pub fn carpet_end(&self, range: f32) -> Option<[Point<Odometry>; 3]> {
        let viewpoint = self.frame().viewpoint.as_ref()?;
        let (perspective, size) = (Perspective::new(viewpoint), self.classified.image().size());
        let [left, middle, right] = [0.2, 0.5, 0.8].map(|share| {
            let column = share * size.x;
            let row = (self.boundary.as_ref()).map_or(size.y, |it| it.row_at(column));
            let [near, far] = [row, 0.0].map(|row| perspective.ground(Vec2::new(column, row)));
            let place = near?.truncate();
            let is_bare = far.is_none_or(|far| far.truncate().distance(place) > LEAST_BARE);
            let Vec2 { x, y } = Vec2::from_angle(viewpoint.heading).rotate(place);
            (is_bare && place.length() < range).then(|| viewpoint.position + Vector::new(x, y, 0.0))
        });
        Some([left?, middle?, right?])
    }
}

/// The far edge of the field. Robots and balls that stand in front of it do not dent it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Boundary {
    /// The corners of a convex line, from left to right. There is at least one.
    corners: Vec<Vec2>,
    carpet: Rgb,
}

impl Boundary {
    /// The row at which the field ends in column `x`. The field lies below.
    pub fn row_at(&self, x: f32) -> f32 {
        let next = self.corners.partition_point(|corner| corner.x < x);
        match (self.corners[..next].last(), self.corners.get(next)) {
            (Some(left), Some(right)) => left.lerp(*right, (x - left.x) / (right.x - left.x)).y,
            (Some(end), None) | (None, Some(end)) => end.y,
            (None, None) => unreachable!("a boundary has a corner"),
        }
    }

    /// The carpet's median brightness, from 1 to 255: a measure of the light on the field.
    pub(crate) fn carpet_brightness(&self) -> f32 {
        f32::from(self.carpet[1].max(1))
    }

    /// The carpet's median colour.
    pub fn carpet(&self) -> Rgb {
        self.carpet
    }

    /// The highest row that the field reaches.
    pub fn top(&self) -> f32 {
        self.corners
            .iter()
            .map(|corner| corner.y)
            .fold(f32::INFINITY, f32::min)
    }
}

/// Finds where the carpet ends in each of a few columns, and stretches a line over those points.
pub fn find_field(classified: &ClassifiedImage) -> FieldView {
    let grid = classified.grid();
    let columns = (0..grid.columns).step_by(grid.columns.div_ceil(COLUMNS));
    let tops: Vec<(usize, usize)> = columns
        .filter_map(|column| Some((column, carpet_top(grid, column)?)))
        .collect();
    let pixels: Vec<_> = tops.iter().map(|&top| refine(classified, top)).collect();
    let corners = upper_hull(pixels.windows(VOTERS).map(median_top));
    let boundary = (!corners.is_empty()).then(|| Boundary {
        corners,
        carpet: median_colour(classified, &tops),
    });
    FieldView {
        classified: classified.clone(),
        boundary,
    }
}

/// The median of each channel of the carpet below `tops`, each of which is itself a cell of carpet.
fn median_colour(classified: &ClassifiedImage, tops: &[(usize, usize)]) -> Rgb {
    let grid = classified.grid();
    let (mut histograms, mut count) = ([[0_u16; 256]; 3], 0_u16);
    for &(column, top) in tops {
        let rows = (top..grid.rows).step_by(grid.rows.div_ceil(16));
        for row in rows.filter(|&row| grid.colour(column, row).is_carpet()) {
            let (x, y) = grid.lattice.pixel(column, row);
            for (histogram, level) in histograms.iter_mut().zip(classified.image().pixel(x, y)) {
                histogram[usize::from(level)] += 1;
            }
            count += 1;
        }
    }
    histograms.map(|histogram| {
        let mut darker = 0;
        let is_past_half = |&level: &u8| {
            darker += histogram[usize::from(level)];
            darker > count / 2
        };
        (0..=u8::MAX).find(is_past_half).unwrap_or(u8::MAX)
    })
}

/// The top of the stretch of a column in which carpet most outweighs everything else.
/// That stretch spans field lines, but does not reach up to a green patch on the wall.
fn carpet_top(grid: &Grid, column: usize) -> Option<usize> {
    let (mut lead, mut best_lead, mut top) = (0_usize, 0, 0);
    for row in (0..grid.rows).rev() {
        lead = match grid.colour(column, row).is_carpet() {
            true => lead + 1,
            false => lead.saturating_sub(1),
        };
        if lead > best_lead {
            (best_lead, top) = (lead, row);
        }
    }
    (best_lead as f32 >= LEAST_CARPET * grid.rows as f32).then_some(top)
}

/// The highest pixel of carpet between a column's top cell and the one above.
fn refine(classified: &ClassifiedImage, (column, row): (usize, usize)) -> (usize, usize) {
    let lattice = classified.grid().lattice;
    let (x, y) = lattice.pixel(column, row);
    let mut between = (y + 1).saturating_sub(lattice.step)..y;
    let top = between.find(|&y| classified.colour(x, y).is_carpet());
    (x, top.unwrap_or(y))
}

/// The middle column's top, moved to the median height so that a stray column cannot lift the hull.
fn median_top(neighbours: &[(usize, usize)]) -> Vec2 {
    let mut rows: [usize; VOTERS] = std::array::from_fn(|i| neighbours[i].1);
    rows.sort_unstable();
    Vec2::new(neighbours[VOTERS / 2].0 as f32, rows[VOTERS / 2] as f32)
}

/// The upper side of the convex hull of points that run from left to right (Andrew's monotone chain).
fn upper_hull(points: impl Iterator<Item = Vec2>) -> Vec<Vec2> {
    let mut hull: Vec<Vec2> = Vec::new();
    for point in points {
        while let [.., before, last] = hull[..]
            && (last - before).perp_dot(point - before) <= 0.0
        {
            hull.pop();
        }
        hull.push(point);
    }
    hull
}
