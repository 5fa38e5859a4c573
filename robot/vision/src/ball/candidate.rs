//! A region with its circle, and the ways of sampling the frame in and around it.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::fit::tolerance;
use super::region::Region;
use crate::{BallSettings, Boundary, Circle, ClassifiedImage, Colour};

/// The number of directions in which the rim and the surroundings are sampled.
pub(super) const SPOKES: usize = 32;

/// A region and the circle that was fitted to it.
pub(super) struct Candidate<'a> {
    pub(super) classified: &'a ClassifiedImage,
    pub(super) boundary: &'a Boundary,
    pub(super) settings: &'a BallSettings,
    pub(super) region: &'a Region<'a>,
    /// The region's own edge.
    pub(super) edge: &'a [Vec2],
    pub(super) outline: Circle,
    /// How far the region reaches below the field's boundary, in pixels.
    pub(super) depth: f32,
    /// How far apart the pixels of its surface are sampled.
    pub(super) spacing: usize,
}

impl Candidate<'_> {
    /// The directions in which the region's edge lies on the circle.
    pub(super) fn rim(&self) -> Vec<Vec2> {
        let Circle { centre, radius } = self.outline;
        let spokes_per_radian = SPOKES as f32 / TAU;
        // On a small circle one pixel of the edge spans several spokes.
        let reach = 0.6 / radius * spokes_per_radian;
        let mut on_circle = [false; SPOKES];
        for &point in self.edge {
            if self.outline.distance_to(point).abs() <= tolerance(&self.outline) {
                let spoke = (point - centre).to_angle() * spokes_per_radian + SPOKES as f32 + 0.5;
                for spoke in [spoke - reach, spoke, spoke + reach] {
                    on_circle[spoke as usize % SPOKES] = true;
                }
            }
        }
        let rim = spokes()
            .zip(on_circle)
            .filter_map(|(spoke, on)| on.then_some(spoke));
        rim.filter(|&spoke| self.colour_at(centre + spoke * radius).is_some())
            .collect()
    }

    /// How clearly the frame has an edge square to `spoke` where that crosses the circle, from 0 to 1.
    ///
    /// This reads the pixels, not their classes: cameras blur colour, which rounds any small patch.
    pub(super) fn edge_along(&self, spoke: Vec2) -> f32 {
        /// An edge that is 20° askew scores a half.
        const SKEW_WEIGHT: f32 = 8.0;
        let Circle { centre, radius } = self.outline;
        let reach = (0.06 * radius).max(1.0);
        let step = (0.5 * tolerance(&self.outline)).max(1.0);
        let (across, along) = (-2..=2)
            .map(|i| {
                let [dx, dy] = self.gradient(centre + spoke * (radius + i as f32 * step), reach);
                (
                    (dx * spoke.x + dy * spoke.y).length_squared(),
                    (dy * spoke.x - dx * spoke.y).length_squared(),
                )
            })
            .fold(
                (0.0, 0.0),
                |best, next| if next.0 > best.0 { next } else { best },
            );
        let noise = 0.08 * self.boundary.carpet_brightness();
        across / (across + SKEW_WEIGHT * along + noise * noise)
    }

    /// The change of colour to the right and downwards (Sobel), between pixels `reach` away.
    fn gradient(&self, point: Vec2, reach: f32) -> [Vec3; 2] {
        [Vec2::X * reach, Vec2::Y * reach].map(|step| {
            let change = |at: Vec2| self.rgb_at(at + step) - self.rgb_at(at - step);
            (change(point - step.perp()) + 2.0 * change(point) + change(point + step.perp())) / 4.0
        })
    }

    /// Crosses of five brightnesses (middle, above, below, left, right) well inside the region.
    pub(super) fn interior(&self) -> impl Iterator<Item = [f32; 5]> {
        let grain = self.grain();
        let brightness = |point| {
            let (x, y) = self.classified.image().locate(point)?;
            let is_coloured = self.classified.colour(x, y).ball_strength() >= self.region.level();
            is_coloured.then(|| f32::from(self.classified.image().pixel(x, y)[1].max(1)))
        };
        self.samples()
            .map(|(x, y)| Vec2::new(x as f32, y as f32))
            .filter(move |&point| self.outline.distance_to(point) < -2.0 * grain)
            .filter_map(move |point| {
                let at = |arm: Vec2| brightness(point + grain * arm);
                Some([
                    at(Vec2::ZERO)?,
                    at(-Vec2::Y)?,
                    at(Vec2::Y)?,
                    at(-Vec2::X)?,
                    at(Vec2::X)?,
                ])
            })
    }

    /// The distance over which the surface is compared, in whole pixels.
    pub(super) fn grain(&self) -> f32 {
        (0.12 * self.outline.radius).round().max(1.0)
    }

    /// The region's pixels, thinned to a few hundred at most.
    pub(super) fn samples(&self) -> impl Iterator<Item = (usize, usize)> {
        self.region.pixels(self.spacing)
    }

    pub(super) fn surroundings(&self) -> impl Iterator<Item = Colour> {
        self.ring(1.3 * self.outline.radius + 2.0)
    }

    /// The colours at a distance from the centre, as far as they are in the frame.
    pub(super) fn ring(&self, radius: f32) -> impl Iterator<Item = Colour> {
        spokes().filter_map(move |spoke| self.colour_at(self.outline.centre + spoke * radius))
    }

    pub(super) fn colour_at(&self, point: Vec2) -> Option<Colour> {
        self.classified.colour_at(point)
    }

    /// The pixel of the frame that is nearest to `point`.
    fn rgb_at(&self, point: Vec2) -> Vec3 {
        let image = self.classified.image();
        let point = point.clamp(Vec2::ZERO, image.size() - 1.0);
        let [red, green, blue] = image.pixel(point.x as i32 as usize, point.y as i32 as usize);
        Vec3::new(red.into(), green.into(), blue.into())
    }
}

/// Unit vectors, evenly spaced around the circle.
pub(super) fn spokes() -> impl Iterator<Item = Vec2> {
    let turn = Vec2::from_angle(TAU / SPOKES as f32);
    std::iter::successors(Some(Vec2::X), move |&spoke| Some(turn.rotate(spoke))).take(SPOKES)
}
