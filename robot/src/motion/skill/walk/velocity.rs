//! How fast to walk.

use nuclear_ros::config;
use serde::{Deserialize, Serialize};

/// A velocity over the ground, in the robot's own directions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Velocity {
    /// In metres a second.
    pub forward: f32,
    /// In metres a second.
    pub left: f32,
    /// In radians a second, anticlockwise from above.
    pub turn: f32,
}

impl Velocity {
    /// Standing still.
    pub const ZERO: Self = Self {
        forward: 0.0,
        left: 0.0,
        turn: 0.0,
    };

    /// Whether no part is NaN or infinite.
    pub fn is_finite(self) -> bool {
        self.forward.is_finite() && self.left.is_finite() && self.turn.is_finite()
    }
}

/// The most of each part of a [`Velocity`], or of its rate of change.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Limits {
    #[serde(deserialize_with = "config::positive")]
    pub(super) forward: f32,
    #[serde(deserialize_with = "config::positive")]
    pub(super) backward: f32,
    #[serde(deserialize_with = "config::positive")]
    pub(super) sideways: f32,
    #[serde(deserialize_with = "config::positive")]
    pub(super) turn: f32,
}

impl Limits {
    /// Clamps each part, and then scales all three into the ellipsoid through the limits, since the
    /// legs cannot give the most of each at once. NaN becomes zero.
    pub(super) fn confine(&self, wanted: Velocity) -> Velocity {
        let along = if wanted.forward < 0.0 {
            self.backward
        } else {
            self.forward
        };
        let share = |value: f32, limit: f32| match value.is_nan() {
            true => 0.0,
            false => (value / limit).clamp(-1.0, 1.0),
        };
        let shares = nalgebra::Vector3::new(
            share(wanted.forward, along),
            share(wanted.left, self.sideways),
            share(wanted.turn, self.turn),
        )
        .cap_magnitude(1.0);
        Velocity {
            forward: shares.x * along,
            left: shares.y * self.sideways,
            turn: shares.z * self.turn,
        }
    }

    /// As limits of acceleration: how near to `wanted` one gets from `now` in this many seconds.
    pub(super) fn approach(&self, now: Velocity, wanted: Velocity, seconds: f32) -> Velocity {
        let towards = |now: f32, wanted: f32, down: f32, up: f32| {
            wanted.clamp(now - down * seconds, now + up * seconds)
        };
        Velocity {
            forward: towards(now.forward, wanted.forward, self.backward, self.forward),
            left: towards(now.left, wanted.left, self.sideways, self.sideways),
            turn: towards(now.turn, wanted.turn, self.turn, self.turn),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMITS: Limits = Limits {
        forward: 0.4,
        backward: 0.1,
        sideways: 0.2,
        turn: 2.0,
    };

    fn velocity(forward: f32, left: f32, turn: f32) -> Velocity {
        Velocity {
            forward,
            left,
            turn,
        }
    }

    #[test]
    fn a_velocity_within_the_limits_is_kept() {
        let slow = velocity(0.1, -0.05, 0.5);
        assert_eq!(LIMITS.confine(slow), slow);
    }

    #[test]
    fn any_other_velocity_is_brought_within_them() {
        assert_eq!(
            LIMITS.confine(velocity(f32::MAX, 0.0, f32::NAN)),
            velocity(0.4, 0.0, 0.0)
        );
        assert_eq!(
            LIMITS.confine(velocity(-1.0, 0.0, 0.0)),
            velocity(-0.1, 0.0, 0.0)
        );
        let both = LIMITS.confine(velocity(0.4, 0.0, -2.0));
        assert!((both.forward - 0.283).abs() < 1e-3 && (both.turn + 1.414).abs() < 1e-3);
    }

    #[test]
    fn an_approach_ends_exactly_at_what_is_wanted() {
        let first = LIMITS.approach(velocity(0.15, 0.1, -3.0), Velocity::ZERO, 1.0);
        assert_eq!((first.left, first.turn), (0.0, -1.0));
        assert_eq!(LIMITS.approach(first, Velocity::ZERO, 1.0), Velocity::ZERO);
    }
}
