//! How much a region looks like a ball.
//!
//! Four cues each give a score from 0 to 1: colour, shape, surface and place. Scores rise gradually
//! and are multiplied, so a strong cue makes up for a doubtful one but not for an absent one.
//! Brightness is measured against the carpet's, which takes the exposure out.

use glam::Vec2;

use super::candidate::{Candidate, SPOKES};
use super::fit::tolerance;
use crate::Colour;

/// The least score of a test that a real ball can fail.
const DOUBTFUL: f32 = 0.15;

impl Candidate<'_> {
    /// The geometric mean of the four cues, unless it is under `least`.
    pub(super) fn confidence(&self, least: f32) -> Option<f32> {
        // No score is over 1, so the cheap ones come first and may spare the rest.
        let enough = |product: f32| (product > least.powi(4)).then_some(product);
        let product = enough(self.colour() * self.body())?;
        let rim = self.rim();
        enough(product * self.place(&rim, 1.0))?;
        let interior: Vec<_> = self.interior().collect();
        let shading = self.shading(&interior);
        let product =
            enough(product * shading * smoothness(&interior) * self.place(&rim, shading))?;
        Some(enough(product * self.roundness(&rim))?.powf(0.25))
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

    /// A ball has a round edge.
    fn roundness(&self, rim: &[Vec2]) -> f32 {
        // Half the spokes of a long rim tell as much as all of them.
        let tested = rim.iter().step_by(1 + rim.len() / (SPOKES / 2 + 1));
        let edge = mean(tested.map(|&spoke| self.edge_along(spoke))) * rim.len() as f32;
        // A quarter of the rim counts as in view at least: a shorter arc proves little.
        let in_view = self.ring(self.outline.radius).count();
        ramp(edge / in_view.max(SPOKES / 4) as f32, 0.1, 0.6)
    }

    /// A ball stays inside its circle, hides the carpet, and is big enough to tell.
    fn body(&self) -> f32 {
        let radius = self.outline.radius;
        let in_view = self.ring(radius).count();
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
        let longer_side = self.classified.image().size().max_element();
        let nearness = if in_view < SPOKES * 5 / 8 {
            ramp(radius / longer_side, 0.01, 0.05)
        } else {
            1.0
        };
        ramp(spilt, 0.2, 0.0) * ramp(see_through, 0.8, 0.3) * ramp(radius, 2.0, 6.0) * nearness
    }

    /// Halls are lit from above, so a sphere darkens downwards. Shirts, signs and lamps do not.
    /// A ball seen from above is evenly lit as well, so this never rules one out.
    fn shading(&self, interior: &[[f32; 5]]) -> f32 {
        let darkening = mean(
            interior
                .iter()
                .map(|[_, above, below, ..]| 2.0 * (above - below) / (above + below)),
        );
        let across_the_ball = darkening * self.outline.radius / self.grain();
        ramp(across_the_ball, -0.1, 0.7).max(DOUBTFUL)
    }

    /// A ball on the ground has carpet beside it. Above the boundary are spectators and banners,
    /// so a ball in the air must be low, whole and well shaded, and is still less likely.
    fn place(&self, rim: &[Vec2], shading: f32) -> f32 {
        let carpet = share(self.surroundings().map(Colour::is_carpet));
        let on_the_ground = ramp(carpet, -0.15, 0.25);
        let whole = ramp(rim.len() as f32 / SPOKES as f32, 0.4, 0.8);
        let ceiling = self.settings.flight_height * self.classified.image().size().y;
        let low = ramp(-self.depth, ceiling + 1.0, 0.5 * ceiling);
        let in_the_air = 0.4 * shading * whole * low;
        let grounded = ramp(self.depth / self.outline.radius, -0.5, 1.0);
        grounded * on_the_ground + (1.0 - grounded) * in_the_air
    }
}

/// A ball is smooth, where cloth has folds and a crowd has detail.
/// Some balls have a fine pattern, so this never rules one out.
fn smoothness(interior: &[[f32; 5]]) -> f32 {
    let bump = |&[middle, around @ ..]: &[f32; 5]| (mean(around.into_iter()) / middle - 1.0).abs();
    ramp(mean(interior.iter().map(bump)), 0.08, 0.025).max(DOUBTFUL)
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
