//! The outline and the shading of a sphere.

use std::ops::Range;

use glam::{Vec3A, Vec4};

use super::canvas::{Outline, Paint, Pair};
use super::light::{LAMPS, Light};
use super::view::View;

/// The colour that the carpet throws on an underside, relative to white.
const REFLECTED: Vec3A = Vec3A::new(0.75, 1.0, 0.8);

pub(super) struct Sphere<'a> {
    view: &'a View,
    light: Light,
    /// From the eye, in radii.
    centre: Vec3A,
    colour: Vec3A,
    /// The axis of a darker band round its middle, or zero for none.
    band: Vec3A,
    heights: Range<f32>,
}

impl<'a> Sphere<'a> {
    /// `None` unless all of it is ahead of the camera.
    pub(super) fn new(
        view: &'a View,
        light: Light,
        (centre, radius): (Vec3A, f32),
        colour: Vec3A,
        band: Vec3A,
    ) -> Option<Self> {
        // How a point's projected y and depth change as it moves by a radius along each axis.
        let axes = Vec3A::AXES.map(|axis| view.project(view.eye + axis) * radius);
        let down = Vec3A::from(axes.map(|axis| axis.y));
        let ahead = Vec3A::from(axes.map(|axis| axis.z));
        // The rows whose planes through the eye touch it are the roots of a quadratic.
        let seen = view.project(centre);
        let a = seen.z * seen.z - ahead.length_squared();
        let b = seen.y * seen.z - down.dot(ahead);
        let c = seen.y * seen.y - down.length_squared();
        let spread = (b * b - a * c).max(0.0).sqrt();
        (seen.z > radius).then(|| Self {
            view,
            light,
            centre: (centre - view.eye) / radius,
            colour,
            band,
            heights: (b - spread) / a..(b + spread) / a,
        })
    }

    fn colour_along(&self, ray: Vec3A) -> Pair {
        let ray = ray.normalize();
        let nearest = ray * ray.dot(self.centre) - self.centre;
        let normal = nearest - ray * (1.0 - nearest.length_squared()).max(0.0).sqrt();
        let underside = (-normal.z).max(0.0);
        let mut colour = self.colour * Vec3A::ONE.lerp(REFLECTED, underside);
        if self.band != Vec3A::ZERO {
            colour *= (0.8 + 3.0 * normal.dot(self.band).abs()).min(1.0);
        }
        let glint = (6.0 * ray.reflect(normal).dot(LAMPS) - 5.0).max(0.0);
        let colour = colour.lerp(Vec3A::splat(255.0), 0.45 * glint * glint);
        self.light.seen(colour, Light::share(normal))
    }
}

impl Outline for Sphere<'_> {
    fn heights(&self) -> Range<f32> {
        self.heights.clone()
    }

    /// A ray meets the sphere if |ray × centre| < |ray|, which is a quadratic along a row.
    fn ends(&self, heights: Vec4) -> [Vec4; 2] {
        let step = self.view.to_ray.x_axis;
        let turned_step = step.cross(self.centre);
        let a = turned_step.length_squared() - step.length_squared();
        let ends = heights.to_array().map(|y| {
            let start = self.view.ray(0.0, y);
            let turned = start.cross(self.centre);
            let middle = (start.dot(step) - turned.dot(turned_step)) / a;
            let ray = start + step * middle;
            let inside = ray.length_squared() - ray.cross(self.centre).length_squared();
            let half = (inside / a).max(0.0).sqrt();
            [middle - half, middle + half]
        });
        [0, 1].map(|side| ends.map(|ends| ends[side]).into())
    }
}

impl Paint for &Sphere<'_> {
    fn apply(&mut self, row: usize, first: usize, pairs: &mut [Pair]) {
        let mut ray = self.view.ray(2.0 * first as f32 + 1.0, row as f32 + 0.5);
        for pair in pairs {
            *pair = self.colour_along(ray);
            ray += 2.0 * self.view.to_ray.x_axis;
        }
    }
}
