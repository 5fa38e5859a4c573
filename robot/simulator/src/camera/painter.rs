//! Draws shapes in space. There is no depth buffer: what is drawn later hides what was drawn before.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec3A};

use super::canvas::{Canvas, Paint, Wash};
use super::light::{Light, Rgb, channels};
use super::polygon::Polygon;
use super::sphere::Sphere;
use super::view::View;

/// The sides of the polygon that stands for a circle.
const ROUND: usize = 12;

/// A flat, convex shape with four corners.
pub(super) struct Patch {
    corners: [Vec3A; 4],
    centre: Vec3A,
    radius: f32,
    colour: Rgb,
    opacity: f32,
}

impl Patch {
    pub(super) fn new(corners: [Vec3A; 4], colour: Rgb) -> Self {
        let centre = corners.iter().sum::<Vec3A>() / 4.0;
        Self {
            corners,
            centre,
            radius: (corners.iter().map(|it| it.distance(centre))).fold(0.0, f32::max),
            colour,
            opacity: 1.0,
        }
    }

    /// The parallelogram with two edges that leave `corner`.
    pub(super) fn spanning(corner: Vec3A, first: Vec3A, second: Vec3A, colour: Rgb) -> Self {
        let corners = [Vec3A::ZERO, first, first + second, second];
        Self::new(corners.map(|offset| corner + offset), colour)
    }

    pub(super) fn with_opacity(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }
}

pub(super) struct Painter<'a> {
    pub(super) canvas: Canvas,
    pub(super) view: &'a View,
    pub(super) light: Light,
}

impl Painter<'_> {
    pub(super) fn outline<const N: usize>(&self, corners: [Vec3A; N]) -> Polygon {
        Polygon::with_corners(&corners.map(|corner| self.view.project(corner)))
    }

    fn fill<const N: usize>(&mut self, corners: [Vec3A; N], paint: impl Paint) {
        self.canvas.draw(&self.outline(corners), paint);
    }

    pub(super) fn patches(&mut self, patches: &[Patch]) {
        for patch in patches {
            if !self.view.may_see(patch.centre, patch.radius) {
                continue;
            }
            let [a, b, c, _] = patch.corners;
            let normal = (b - a).cross(c - a).normalize();
            let facing = normal * normal.dot(self.view.eye - a).signum();
            let (colour, opacity) = (self.light.on(patch.colour, facing), patch.opacity);
            match opacity < 1.0 {
                true => self.fill(patch.corners, Wash { colour, opacity }),
                false => self.fill(patch.corners, colour),
            }
        }
    }

    /// Darkens the floor under something, the more so towards the middle.
    pub(super) fn shadow(&mut self, under: Vec3A, radius: f32, darkness: f32) {
        let centre = under.with_z(0.0);
        if self.view.may_see(centre, radius) {
            let wash = Wash {
                colour: self.light.on([0; 3], Vec3A::Z),
                opacity: darkness / 3.0,
            };
            for radius in [1.0, 0.8, 0.55].map(|share| share * radius) {
                self.fill(circle(centre, Vec3A::X * radius, Vec3A::Y * radius), wash);
            }
        }
    }

    /// `band` is the axis of a darker band round its middle, or zero.
    pub(super) fn sphere(&mut self, centre: Vec3A, radius: f32, colour: Rgb, band: Vec3A) {
        let (shape, colour) = ((centre, radius), channels(colour));
        if self.view.may_see(centre, radius)
            && let Some(sphere) = Sphere::new(self.view, self.light, shape, colour, band)
        {
            self.canvas.draw(&sphere, &sphere);
        }
    }

    /// A box round the origin of `pose`.
    pub(super) fn cuboid(&mut self, pose: &Affine3A, size: Vec3A, colour: Rgb) {
        if self.view.may_see(pose.translation, size.length() / 2.0) {
            let base = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]
                .map(|[x, y]| pose.transform_point3a(size * Vec3A::new(x, y, -0.5)));
            self.prism(base, pose.matrix3.z_axis * size.z, colour);
        }
    }

    pub(super) fn cylinder(&mut self, [from, to]: [Vec3A; 2], radius: f32, colour: Rgb) {
        let axis = to - from;
        if (self.view).may_see(from.midpoint(to), axis.length() / 2.0 + radius) {
            let (first, second) = axis.normalize().any_orthonormal_pair();
            self.prism(circle(from, first * radius, second * radius), axis, colour);
        }
    }

    /// The solid that a regular `base` or a rectangle sweeps along an `axis` at right angles to it.
    fn prism<const N: usize>(&mut self, base: [Vec3A; N], axis: Vec3A, colour: Rgb) {
        let (view, light) = (self.view, self.light);
        let middle = base.iter().sum::<Vec3A>() / N as f32;
        let next = |corner: usize| (corner + 1) % N;
        let rings = [Vec3A::ZERO, axis].map(|shift| base.map(|it| view.project(it + shift)));
        // A face's colour, if it is turned to the eye.
        let face = |point: Vec3A, outwards: Vec3A| {
            (outwards.dot(view.eye - point) > 0.0).then(|| light.on(colour, outwards.normalize()))
        };
        let ends = [face(middle, -axis), face(middle + axis, axis)];
        let sides: [_; N] =
            std::array::from_fn(|it| face(base[it], base[it].midpoint(base[next(it)]) - middle));

        let side_faces = (0..N).filter_map(|it| {
            let corners = [(0, it), (0, next(it)), (1, next(it)), (1, it)];
            let corners = corners.map(|(ring, corner)| rings[ring][corner]);
            sides[it].map(|colour| (Polygon::with_corners(&corners), colour))
        });
        let end_faces = (0..2)
            .filter_map(|it| ends[it].map(|colour| (Polygon::with_corners(&rings[it]), colour)));
        let mut faces = side_faces.chain(end_faces);

        // The first face fills the whole silhouette, so that no background shows in the seams.
        let Some((_, first)) = faces.next() else {
            return;
        };
        let edges = (0..N).flat_map(|it| {
            [
                (ends[0], [rings[0][it], rings[0][next(it)]]),
                (ends[1], [rings[1][it], rings[1][next(it)]]),
                (sides[next(it)], [rings[0][next(it)], rings[1][next(it)]]),
            ]
            .into_iter()
            .filter(move |(neighbour, _)| neighbour.is_some() != sides[it].is_some())
            .map(|(_, edge)| edge)
        });
        let silhouette = Polygon::with_edges(edges, view.project(middle + axis / 2.0));
        self.canvas.draw(&silhouette, first);
        for (outline, colour) in faces {
            self.canvas.draw(&outline, colour);
        }
    }
}

fn circle(centre: Vec3A, first: Vec3A, second: Vec3A) -> [Vec3A; ROUND] {
    std::array::from_fn(|corner| {
        let (sin, cos) = (TAU * corner as f32 / ROUND as f32).sin_cos();
        centre + first * cos + second * sin
    })
}
