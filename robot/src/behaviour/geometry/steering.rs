//! The velocity that follows a path.

use darwin_body::Point;
use darwin_field::frame::{Field, Ground};
use darwin_field::{Pose, wrap_angle};
use nuclear_ros::config;
use serde::{Deserialize, Serialize};

use super::bearing;
use crate::motion::skill::Velocity;

/// The section `steering` of `behaviour/path.yaml`, which explains it.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Steering {
    #[serde(deserialize_with = "config::positive")]
    look_ahead: f32,
    #[serde(deserialize_with = "config::positive")]
    top_speed: f32,
    #[serde(deserialize_with = "config::positive")]
    off_course: f32,
    gain: Gains,
    #[serde(deserialize_with = "config::non_negative")]
    creep: f32,
}

#[derive(Default, Serialize, Deserialize)]
struct Gains {
    #[serde(deserialize_with = "config::positive")]
    forward: f32,
    #[serde(deserialize_with = "config::positive")]
    sideways: f32,
    #[serde(deserialize_with = "config::positive")]
    turn: f32,
}

impl Steering {
    /// Faces along the path and walks forwards, which is five times as fast as sideways.
    pub(crate) fn stride(&self, robot: Pose<Ground, Field>, path: &[Point<Field>]) -> Velocity {
        let off = bearing(self.target(robot, path) - Point::default());
        let speed = (self.gain.forward * length(path)).min(self.top_speed);
        Velocity {
            forward: speed * (1.0 - (off / self.off_course).powi(2)).max(0.0) - self.creep,
            left: 0.0,
            turn: self.gain.turn * off,
        }
    }

    /// Turns to `heading`, and steps along the path in whichever direction that then is.
    pub(crate) fn shuffle(
        &self,
        robot: Pose<Ground, Field>,
        path: &[Point<Field>],
        heading: f32,
    ) -> Velocity {
        let target = self.target(robot, path);
        Velocity {
            forward: self.gain.forward * target.x - self.creep,
            left: self.gain.sideways * target.y,
            turn: self.gain.turn * wrap_angle(heading - robot.heading()),
        }
    }

    /// The point to head for: `look_ahead` along the path, or its end.
    fn target(&self, robot: Pose<Ground, Field>, path: &[Point<Field>]) -> Point<Ground> {
        let (mut target, mut left_over) = (robot.position(), self.look_ahead);
        for &next in path {
            let leg = next - target;
            if leg.norm() > left_over {
                target = target + leg * (left_over / leg.norm());
                break;
            }
            (target, left_over) = (next, left_over - leg.norm());
        }
        robot.inverse() * target
    }
}

pub(crate) fn length(path: &[Point<Field>]) -> f32 {
    let legs = path.array_windows().map(|&[from, to]| (to - from).norm());
    legs.sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    const STEERING: Steering = Steering {
        look_ahead: 0.2,
        top_speed: 0.3,
        off_course: 0.9,
        gain: Gains {
            forward: 1.0,
            sideways: 1.0,
            turn: 1.0,
        },
        creep: 0.0,
    };

    fn line_to(x: f32, y: f32) -> [Point<Field>; 2] {
        [Point::default(), Point::new(x, y, 0.0)]
    }

    #[test]
    fn a_stride_is_fast_on_course_slow_near_the_end_and_only_a_turn_off_course() {
        let stride = |x, y| STEERING.stride(Pose::default(), &line_to(x, y));
        assert_eq!(stride(2.0, 0.0).forward, 0.3);
        assert_eq!(stride(0.1, 0.0).forward, 0.1);
        let back = stride(-1.0, -1.0);
        assert!(back.forward == 0.0 && back.turn < -2.0);
    }

    #[test]
    fn a_shuffle_steps_backwards_and_sideways_without_turning_that_way() {
        let velocity = STEERING.shuffle(Pose::default(), &line_to(-0.1, 0.05), -0.5);
        assert_eq!((velocity.forward, velocity.left), (-0.1, 0.05));
        assert!((velocity.turn + 0.5).abs() < 1e-5);
    }
}
