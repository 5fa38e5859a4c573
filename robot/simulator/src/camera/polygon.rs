//! The outline of a convex polygon.
//!
//! Each edge is the plane through it and the eye, so nothing has to be clipped where a polygon
//! passes behind the camera.

use std::ops::Range;

use glam::{Vec3A, Vec4};

use super::canvas::Outline;

/// The most edges that face one way.
const MOST_EDGES: usize = 16;
/// What is nearer than this to the camera's own plane, in metres, may be left out.
const NEAR: f32 = 1e-3;

#[derive(Default)]
pub(super) struct Polygon {
    /// The left edges and the right, each as x = slope × y + offset.
    edges: [[(f32, f32); MOST_EDGES]; 2],
    counts: [usize; 2],
    heights: Range<f32>,
}

impl Polygon {
    /// From its [projected](super::view::View::project) corners, in order either way round.
    pub(super) fn with_corners(corners: &[Vec3A]) -> Self {
        let next = corners.iter().cycle().skip(1);
        let edges = corners.iter().zip(next).map(|(&from, &to)| [from, to]);
        Self::with_edges(edges, corners.iter().sum())
    }

    /// From its projected edges, in any order, and a projected point within it.
    pub(super) fn with_edges(edges: impl Iterator<Item = [Vec3A; 2]>, inside: Vec3A) -> Self {
        let mut polygon = Self::default();
        let (mut top, mut bottom) = (f32::INFINITY, f32::NEG_INFINITY);
        let mut reach = |point: Vec3A| {
            (top, bottom) = (top.min(point.y / point.z), bottom.max(point.y / point.z));
        };
        for [from, to] in edges {
            match (from.z > NEAR, to.z > NEAR) {
                (true, true) => [from, to].into_iter().for_each(&mut reach),
                (false, false) => {}
                (is_first, _) => {
                    reach(if is_first { from } else { to });
                    reach(from.lerp(to, (NEAR - from.z) / (to.z - from.z)));
                }
            }
            let line = from.cross(to - from);
            polygon.add(line * line.dot(inside).signum());
        }
        polygon.heights = top..bottom;
        polygon
    }

    /// Keeps the pixels for which `line` · (x, y, 1) is positive.
    fn add(&mut self, line: Vec3A) {
        // A level edge is tilted by far less than a pixel, so that it has a side.
        let across = line.x.abs().max(1e-6 * line.y.abs()).copysign(line.x);
        let side = usize::from(across < 0.0);
        self.edges[side][self.counts[side]] = (-line.y / across, -line.z / across);
        self.counts[side] += 1;
    }
}

impl Outline for Polygon {
    fn heights(&self) -> Range<f32> {
        self.heights.clone()
    }

    #[inline]
    fn ends(&self, heights: Vec4) -> [Vec4; 2] {
        let crossings = |side: usize| {
            let edges = self.edges[side][..self.counts[side]].iter();
            edges.map(|&(slope, offset)| heights * slope + offset)
        };
        [
            crossings(0).fold(Vec4::NEG_INFINITY, Vec4::max),
            crossings(1).fold(Vec4::INFINITY, Vec4::min),
        ]
    }
}
