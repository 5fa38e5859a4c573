//! Which way to kick: try every direction, and see where the ball would end.

use std::f32::consts::TAU;

use darwin_body::{Point, Vector};
use darwin_field::frame::Field;
use darwin_field::{Dimensions, End, wrap_angle};
use nuclear_ros::{ConfigFile, config};
use serde::{Deserialize, Serialize};

use super::{Circle, towards};

const DIRECTIONS: isize = 120;
const STEP: f32 = TAU / DIRECTIONS as f32;
/// Above the cost of any other outcome.
const OWN_GOAL: f32 = 100.0;
/// The ground that the robot needs for a kick: a circle of this radius, this far behind the ball.
const STANDING_ROOM: f32 = 0.13;
/// Seen from the goal, the good places for a shot widen by this much for each metre.
const CONE: f32 = 0.8;
/// The penalty for ending wide is whole this far outside that cone.
const FRINGE: f32 = 0.4;

/// A direction on the field, and how far to either side of it is as good.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aim {
    /// To the left of the field's x.
    pub(crate) direction: f32,
    /// In radians.
    pub(crate) tolerance: f32,
}

/// The values of `behaviour/aim.yaml`, which explains them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct AimSettings {
    #[serde(deserialize_with = "config::positive")]
    reach: f32,
    #[serde(deserialize_with = "config::fraction")]
    spread: f32,
    #[serde(deserialize_with = "config::non_negative")]
    post_margin: f32,
    penalty: Penalties,
    #[serde(deserialize_with = "config::non_negative")]
    slack: f32,
    #[serde(deserialize_with = "config::fraction")]
    least_tolerance: f32,
    #[serde(deserialize_with = "config::fraction")]
    most_tolerance: f32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Penalties {
    #[serde(deserialize_with = "config::non_negative")]
    wide: f32,
    #[serde(deserialize_with = "config::non_negative")]
    out: f32,
    #[serde(deserialize_with = "config::non_negative")]
    blocked: f32,
    #[serde(deserialize_with = "config::non_negative")]
    detour: f32,
}

impl ConfigFile for AimSettings {
    const FILE: &str = "behaviour/aim.yaml";
    const DEFAULTS: &str = include_str!("../../../config/behaviour/aim.yaml");
}

impl AimSettings {
    /// The best kick, where `easiest` is the direction that needs no walking round the ball.
    pub(crate) fn aim(
        &self,
        ball: Point<Field>,
        easiest: f32,
        obstacles: &[Circle],
        field: &Dimensions,
    ) -> Aim {
        let posts = End::BOTH.into_iter().flat_map(|end| field.posts(end));
        let posts = posts.map(|post| Circle::new(post, field.post_diameter / 2.0));
        let things: Vec<_> = posts.chain(obstacles.iter().copied()).collect();

        let angle = |index: isize| index as f32 * STEP;
        let if_true: Vec<_> = (0..DIRECTIONS)
            .map(|index| self.cost(ball, towards(angle(index)), &things, field))
            .collect();
        let stray = (self.spread / STEP).round() as isize;
        let expected = |index: isize| {
            let outcomes = index - stray..=index + stray;
            let costs = outcomes.map(|index| if_true[index.rem_euclid(DIRECTIONS) as usize]);
            costs.sum::<f32>() / (2 * stray + 1) as f32
        };

        let detour = |index| self.penalty.detour * wrap_angle(angle(index) - easiest).abs();
        let totals = (0..DIRECTIONS).map(|index| (index, expected(index) + detour(index)));
        let (best, _) = (totals.min_by(|a, b| a.1.total_cmp(&b.1))).unwrap_or_default();

        let good_enough = expected(best) + self.slack;
        let [right, left] = [-1, 1].map(|side| {
            let steps = 1..=(2.0 * self.most_tolerance / STEP) as isize;
            let good = steps.take_while(|step| expected(best + side * step) <= good_enough);
            good.count() as f32 * STEP
        });
        Aim {
            direction: wrap_angle(angle(best) + (left - right) / 2.0),
            tolerance: ((left + right) / 2.0)
                .min(self.most_tolerance)
                .max(self.least_tolerance),
        }
    }

    /// Of a kick that goes exactly along `direction`.
    fn cost(
        &self,
        ball: Point<Field>,
        direction: Vector<Field>,
        things: &[Circle],
        field: &Dimensions,
    ) -> f32 {
        // How far it rolls until it is well over the goal line that it is heading for.
        let line = field.length / 2.0 + field.ball_diameter;
        let to_line = ((line.copysign(direction.x) - ball.x) / direction.x).max(0.0);
        let crosses_at = (ball + direction * to_line).y.abs();
        if direction.x < 0.0 && to_line < 2.0 * self.reach && crosses_at < field.goal_width {
            return OWN_GOAL;
        }

        let free_roll = self.reach.min(to_line);
        let hit = |thing: &Circle| {
            thing
                .grown(field.ball_diameter / 2.0)
                .hit_by(ball, direction)
        };
        let roll = things.iter().filter_map(hit).fold(free_roll, f32::min);
        let stand = ball - direction * STANDING_ROOM;
        let is_cramped = |thing: &Circle| thing.grown(STANDING_ROOM).contains(stand);
        let blocks = u8::from(roll < free_roll) + u8::from(things.iter().any(is_cramped));

        let end = ball + direction * roll;
        let (short, aside) = (line - end.x, end.y.abs());
        let cone = field.goal_width / 2.0 - self.post_margin + CONE * short.max(0.0);
        let is_goal = short < field.ball_diameter && aside < field.goal_width / 2.0;
        let is_out = !is_goal && !field.contains(end, 0.0);
        short.hypot(aside)
            + self.penalty.wide * ((aside - cone) / FRINGE).clamp(0.0, 1.0)
            + self.penalty.out * f32::from(is_out)
            + self.penalty.blocked * f32::from(blocks)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn aim(x: f32, y: f32, easiest: f32, obstacles: &[Circle]) -> Aim {
        let settings = AimSettings::compiled_in();
        let ball = Point::new(x, y, 0.0);
        settings.aim(ball, easiest, obstacles, &Dimensions::default())
    }

    /// Where the two worst kicks that the aim allows would cross the opponents' goal line.
    fn crossings(x: f32, y: f32, aim: Aim) -> [f32; 2] {
        [-aim.tolerance, aim.tolerance].map(|off| y + (3.0 - x) * (aim.direction + off).tan())
    }

    #[test]
    fn within_reach_every_kick_that_it_allows_goes_between_the_posts() {
        for (x, y) in [(1.4, 0.0), (2.0, 1.0), (2.5, -0.9), (2.9, 0.4)] {
            for easiest in [-2.0, 0.0, 2.0] {
                let aim = aim(x, y, easiest, &[]);
                let is_in = crossings(x, y, aim).iter().all(|y| y.abs() < 0.65);
                assert!(is_in && aim.direction.cos() > 0.0, "{x} {y} {aim:?}");
            }
        }
    }

    #[test]
    fn from_a_corner_it_centres_the_ball() {
        let end =
            Point::<Field>::new(2.9, 1.9, 0.0) + towards(aim(2.9, 1.9, 0.0, &[]).direction) * 1.9;
        assert!(end.x < 2.95 && end.x > 2.0 && end.y.abs() < 0.3, "{end:?}");
    }

    #[test]
    fn it_shoots_past_a_goalkeeper() {
        let keeper = Circle::new(Point::new(2.8, 0.15, 0.0), 0.12);
        let [right, left] = crossings(2.0, 0.0, aim(2.0, 0.0, 0.0, &[keeper]));
        assert!(right > -0.65 && left < -0.03, "{right} {left}");
    }

    #[test]
    fn from_nowhere_in_its_own_half_does_it_kick_backwards() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let (x, y) = (-3.0 * random.f32(), 4.0 * random.f32() - 2.0);
            let rival = Circle::new(Point::new(x + 0.4, y + random.f32() - 0.5, 0.0), 0.15);
            let aim = aim(x, y, TAU * random.f32(), &[rival]);
            assert!(aim.direction.abs() + aim.tolerance < 1.9, "{x} {y} {aim:?}");
        }
    }
}
