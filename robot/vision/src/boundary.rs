//! The field's boundary: the line in the image where the carpet ends.

use glam::Vec2;
use nuclear_ros::Message;

use crate::ClassifiedImage;

/// How many columns are scanned, whatever the frame's size.
const COLUMNS: usize = 64;
/// How many rows of each column are looked at, at least.
const ROWS: usize = 200;
/// A column shows the field if carpet fills this share of it.
const LEAST_CARPET: f32 = 0.03;
/// The number of neighbouring columns that vote on each one's edge.
const VOTERS: usize = 5;

/// The part of a frame that shows the field, which is what detectors search.
///
/// It carries its frame, so a detector cannot pair a boundary with the wrong one.
#[derive(Clone, Message)]
#[message(stamp = self.classified.image().frame.taken)]
pub struct FieldView {
    /// The frame and its colours.
    pub classified: ClassifiedImage,
    /// Where the field ends, if any of it is in view.
    pub boundary: Option<Boundary>,
}

/// The far edge of the field. Robots and balls that stand in front of it do not dent it.
#[derive(Clone, Debug, PartialEq)]
pub struct Boundary {
    /// The corners of a convex line, from left to right. There is at least one.
    corners: Vec<Vec2>,
    carpet_brightness: u8,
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
    pub fn carpet_brightness(&self) -> f32 {
        f32::from(self.carpet_brightness.max(1))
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
    let image = classified.image();
    let columns = (0..image.width()).step_by(image.width().div_ceil(COLUMNS));
    let tops: Vec<(usize, usize)> = columns
        .filter_map(|x| Some((x, carpet_top(classified, x)?)))
        .collect();
    let corners = upper_hull(tops.windows(VOTERS).map(median_top));
    let boundary = (!corners.is_empty()).then(|| Boundary {
        corners,
        carpet_brightness: median_green(classified, &tops),
    });
    FieldView {
        classified: classified.clone(),
        boundary,
    }
}

/// The median green of the carpet below `tops`, each of which is itself a pixel of carpet.
fn median_green(classified: &ClassifiedImage, tops: &[(usize, usize)]) -> u8 {
    let image = classified.image();
    let below = |&(x, top): &(usize, usize)| {
        (top..image.height())
            .step_by(image.height().div_ceil(32))
            .map(move |y| (x, y))
    };
    let carpet = tops
        .iter()
        .flat_map(below)
        .filter(|&(x, y)| classified.colour(x, y).is_carpet());
    let mut greens: Vec<u8> = carpet.map(|(x, y)| image.pixel(x, y)[1]).collect();
    let middle = greens.len() / 2;
    *greens.select_nth_unstable(middle).1
}

/// The top of the stretch of column `x` in which carpet most outweighs everything else.
/// That stretch spans field lines, but does not reach up to a green patch on the wall.
fn carpet_top(classified: &ClassifiedImage, x: usize) -> Option<usize> {
    let height = classified.image().height();
    let step = (height / ROWS).max(1);
    let (mut lead, mut best_lead, mut top) = (0_usize, 0, 0);
    for y in (0..height).step_by(step).rev() {
        lead = if classified.colour(x, y).is_carpet() {
            lead + step
        } else {
            lead.saturating_sub(step)
        };
        if lead > best_lead {
            (best_lead, top) = (lead, y);
        }
    }
    (best_lead as f32 >= LEAST_CARPET * height as f32).then_some(top)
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
