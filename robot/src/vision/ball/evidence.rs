//! How much a region looks like a ball.
//!
//! Four cues each give a score from 0 to 1: colour, shape, shading and place. Scores rise gradually
//! and are multiplied, so a strong cue makes up for a doubtful one but not for an absent one.
//! Brightness is measured against the carpet's, which takes the exposure out.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::fit::tolerance;
use super::region::Region;
use crate::vision::{Boundary, Circle, ClassifiedImage, Colour};

/// The number of directions in which the rim and the surroundings are sampled.
const SPOKES: usize = 32;

/// A region and the circle that was fitted to it.
pub(super) struct Candidate<'a> {
    pub(super) classified: &'a ClassifiedImage,
    pub(super) boundary: &'a Boundary,
    pub(super) region: &'a Region,
    /// The region's own edge.
    pub(super) edge: &'a [Vec2],
    pub(super) outline: Circle,
    /// How far the region reaches below the field's boundary, in pixels.
    pub(super) depth: f32,
}

impl Candidate<'_> {
    /// The geometric mean of the four cues.
    pub(super) fn confidence(&self) -> f32 {
        let colour = self.colour();
        if colour == 0.0 {
            return 0.0;
        }
        let rim = self.rim();
        let shading = self.shading();
        (colour * self.shape(&rim) * shading * self.place(&rim, shading)).powf(0.25)
    }

    /// A ball is more strongly coloured than its surroundings, and no darker than the carpet.
    fn colour(&self) -> f32 {
        let (image, light) = (self.classified.image(), self.boundary.carpet_brightness());
        let strength = |colour: Colour| f32::from(colour.ball_strength());
        let inside = mean(
            self.samples()
                .map(|(x, y)| strength(self.classified.colour(x, y))),
        );
        let outside = mean(self.surroundings().map(strength));
        let brightness = mean(self.samples().map(|(x, y)| {
            let [red, green, _] = image.pixel(x, y);
            f32::from(red.max(green))
        }));
        ramp((inside - outside) / light, 0.1, 0.55)
            * ramp(outside / inside, 0.7, 0.2)
            * ramp(brightness / light, 0.5, 1.0)
    }

    /// A ball has a round edge, stays inside it, hides the carpet, and is big enough to tell.
    fn shape(&self, rim: &[Vec2]) -> f32 {
        let Circle { centre, radius } = self.outline;
        let in_view = spokes()
            .filter(|&spoke| self.colour_at(centre + spoke * radius).is_some())
            .count();
        // A quarter of the rim counts as in view at least: a shorter arc proves little.
        let roundness = rim.iter().map(|&spoke| self.edge_along(spoke)).sum::<f32>()
            / in_view.max(SPOKES / 4) as f32;
        let spilt = share(
            self.edge
                .iter()
                .map(|&point| self.outline.distance_to(point) > tolerance(&self.outline)),
        );
        let see_through =
            share(self.ring(0.5 * radius).map(|colour| {
                colour.is_carpet() && colour.ball_strength() < self.region.level() / 2
            }));
        // Only a ball that is near, and therefore large, is at all likely to be mostly out of view.
        let nearness = match in_view < SPOKES * 5 / 8 {
            true => ramp(
                radius / self.classified.image().size().max_element(),
                0.01,
                0.05,
            ),
            false => 1.0,
        };
        ramp(roundness, 0.1, 0.6)
            * ramp(spilt, 0.2, 0.0)
            * ramp(see_through, 0.8, 0.3)
            * ramp(radius, 2.0, 6.0)
            * nearness
    }

    /// Halls are lit from above, so a sphere darkens downwards. Shirts, signs and lamps do not.
    /// A ball seen from above is evenly lit as well, so this cue never rules one out.
    fn shading(&self) -> f32 {
        let radius = self.outline.radius;
        let step = (0.12 * radius).round().max(1.0);
        let coloured = |point| {
            self.colour_at(point)
                .is_some_and(|c| c.ball_strength() >= self.region.level())
        };
        let darkening = self.samples().filter_map(|(x, y)| {
            let point = Vec2::new(x as f32, y as f32);
            let (above, below) = (point - step * Vec2::Y, point + step * Vec2::Y);
            (self.outline.distance_to(point) < -2.0 * step && coloured(above) && coloured(below))
                .then(|| {
                    let (above, below) = (self.rgb_at(above).y, self.rgb_at(below).y);
                    2.0 * (above - below) / (above + below + 1.0)
                })
        });
        let across_the_ball = mean(darkening) * radius / step;
        ramp(across_the_ball, -0.3, 0.7).max(0.15)
    }

    /// A ball on the ground has carpet beside it. Above the boundary are spectators and banners,
    /// so a ball in the air must be whole and well shaded, and is still less likely.
    fn place(&self, rim: &[Vec2], shading: f32) -> f32 {
        let carpet = share(self.surroundings().map(Colour::is_carpet));
        let on_the_ground = ramp(carpet, -0.15, 0.25);
        let in_the_air = 0.4 * shading * ramp(rim.len() as f32 / SPOKES as f32, 0.4, 0.8);
        let grounded = ramp(self.depth / self.outline.radius, -0.5, 1.0);
        grounded * on_the_ground + (1.0 - grounded) * in_the_air
    }

    /// The directions in which the region's edge lies on the circle.
    fn rim(&self) -> Vec<Vec2> {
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
    fn edge_along(&self, spoke: Vec2) -> f32 {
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

    /// The region's pixels, thinned to a few hundred.
    fn samples(&self) -> impl Iterator<Item = (usize, usize)> {
        self.region.pixels(1 + self.outline.radius as usize / 10)
    }

    fn surroundings(&self) -> impl Iterator<Item = Colour> {
        self.ring(1.3 * self.outline.radius + 2.0)
    }

    /// The colours at a distance from the centre, as far as they are in the frame.
    fn ring(&self, radius: f32) -> impl Iterator<Item = Colour> {
        spokes().filter_map(move |spoke| self.colour_at(self.outline.centre + spoke * radius))
    }

    fn colour_at(&self, point: Vec2) -> Option<Colour> {
        let in_frame =
            point.cmpge(Vec2::ZERO).all() && point.cmplt(self.classified.image().size()).all();
        in_frame.then(|| self.classified.colour(point.x as usize, point.y as usize))
    }

    /// The pixel of the frame that is nearest to `point`.
    fn rgb_at(&self, point: Vec2) -> Vec3 {
        let image = self.classified.image();
        let point = point.clamp(Vec2::ZERO, image.size() - 1.0);
        Vec3::from(
            image
                .pixel(point.x as usize, point.y as usize)
                .map(f32::from),
        )
    }
}

/// Unit vectors, evenly spaced around the circle.
fn spokes() -> impl Iterator<Item = Vec2> {
    let turn = Vec2::from_angle(TAU / SPOKES as f32);
    std::iter::successors(Some(Vec2::X), move |&spoke| Some(turn.rotate(spoke))).take(SPOKES)
}

/// 0 where `value` is `none`, 1 where it is `full`, a straight line between and level beyond.
fn ramp(value: f32, none: f32, full: f32) -> f32 {
    ((value - none) / (full - none)).clamp(0.0, 1.0)
}

/// The mean, or 0 if there are no values.
fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0_usize), |(sum, count), value| {
        (sum + value, count + 1)
    });
    sum / count.max(1) as f32
}

fn share(answers: impl Iterator<Item = bool>) -> f32 {
    mean(answers.map(f32::from))
}
