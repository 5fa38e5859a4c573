//! Where a ball is, from its outline.

use glam::{Vec2, Vec3};

use crate::perspective::{Estimate, Perspective};
use crate::{Circle, Sighting};

/// How far a ball's colour spreads beyond its edge, in pixels.
const SPREAD: f32 = 0.5;

/// A ball's distance follows both from its size and from how far below the horizon it lies.
/// Something round for which the two disagree is not a ball on the ground, and gives `None`.
///
/// `whole` is the share of its width that can be seen. The less that is, the rougher its outline.
pub(super) fn sight(
    outline: &Circle,
    whole: f32,
    ball_radius: f32,
    perspective: &Perspective,
) -> Option<Sighting> {
    let radius = outline.radius - SPREAD;
    let rim = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y];
    let rim = rim.map(|spoke| perspective.ray(outline.centre + spoke * radius));
    let ray = rim.iter().sum::<Vec3>().normalize();
    let half_angle_sine = rim.iter().map(|it| it.cross(ray).length()).sum::<f32>() / 4.0;
    let range = ball_radius / half_angle_sine;

    let pixels = 0.6 + radius * (0.015 + 0.3 * (1.0 - whole));
    let share = pixels / radius;
    let expected_sine = (perspective.eye.z - ball_radius) / range;
    let allowed = 3.0
        * perspective
            .ray_deviation(pixels)
            .hypot(expected_sine * share.min(0.12));
    if (expected_sine + ray.z).abs() > allowed + 0.1 * expected_sine {
        return None;
    }

    let by_size = Estimate {
        value: range * ray.truncate().length(),
        deviation: range * share,
    };
    let by_angle = perspective.reach(ray, ball_radius, pixels);
    let reach = by_angle.map_or(by_size, |by_angle| by_angle.and(by_size));
    Some(perspective.sighting(ray, reach, pixels))
}
