//! Where to stand when not going for the ball.

use darwin_body::Point;
use darwin_field::frame::{Field, Ground};
use darwin_field::{Dimensions, End, Pose};

use super::{bearing, towards};

/// The angles from the line between ball and goal at which a supporter may wait, best first. None
/// is zero, so that it leaves the goalkeeper a view.
const SUPPORT_ANGLES: [f32; 6] = [0.4, -0.4, 1.2, -1.2, 2.2, -2.2];

/// At `position`, turned towards `point`.
pub(crate) fn facing(position: Point<Field>, point: Point<Field>) -> Pose<Ground, Field> {
    Pose::at(position, bearing(point - position))
}

/// Whether a point is in the own goal area, or at most `margin` outside it.
pub(crate) fn is_near_own_goal(point: Point<Field>, margin: f32, field: &Dimensions) -> bool {
    point.x < field.goal(End::Own).x + field.goal_area_length + margin
        && point.y.abs() < field.goal_area_width / 2.0 + margin
}

/// `distance` from the ball and as nearly on its own goal's side as the lines allow, outside the
/// goal area. Of two equal places, the one on the robot's side.
pub(crate) fn support(
    robot: Point<Field>,
    ball: Point<Field>,
    distance: f32,
    field: &Dimensions,
) -> Pose<Ground, Field> {
    let home = field.goal(End::Own) - ball;
    let side = home.cross(&(robot - ball)).z.signum();
    let places =
        SUPPORT_ANGLES.map(|angle| ball + towards(bearing(home) + side * angle) * distance);
    let is_free = |&place: &_| field.contains(place, 0.0) && !is_near_own_goal(place, 0.0, field);
    let upfield = ball + towards(0.0) * distance;
    facing(places.into_iter().find(is_free).unwrap_or(upfield), ball)
}

/// `advance` before the own goal line, in the way of a shot at the middle of the net.
pub(crate) fn guard(
    ball: Point<Field>,
    advance: f32,
    post_margin: f32,
    field: &Dimensions,
) -> Pose<Ground, Field> {
    let line = field.goal(End::Own).x;
    let (net, x) = (line - field.goal_depth, line + advance);
    let widest = (field.goal_width / 2.0 - post_margin).max(0.0);
    let y = ball.y * (x - net) / (ball.x.max(x) - net);
    facing(Point::new(x, y.clamp(-widest, widest), 0.0), ball)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wherever_the_ball_is_a_supporter_keeps_its_distance_and_stays_on_the_field() {
        let (field, mut random) = (Dimensions::default(), fastrand::Rng::with_seed(1));
        let mut anywhere = || Point::new(6.0 * random.f32() - 3.0, 4.0 * random.f32() - 2.0, 0.0);
        for _ in 0..500 {
            let ball = anywhere();
            let place = support(anywhere(), ball, 1.2, &field).position();
            assert!(((place - ball).norm() - 1.2).abs() < 1e-4 && field.contains(place, 0.0));
            assert!(place.x < ball.x || ball.x < -1.0, "{ball:?} {place:?}");
        }
    }

    #[test]
    fn a_goalkeeper_moves_to_the_balls_side_and_stays_between_the_posts() {
        let y = |x, y| {
            let place = guard(Point::new(x, y, 0.0), 0.3, 0.25, &Dimensions::default());
            place.position().y
        };
        assert!((y(-1.5, 1.0) - 0.4).abs() < 1e-5);
        assert_eq!([y(0.0, 0.0), y(-3.0, -2.0)], [0.0, -0.5]);
    }
}
