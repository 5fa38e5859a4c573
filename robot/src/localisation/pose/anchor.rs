//! Tells the two ends of the field apart, which no sighting can.

use std::f32::consts::{FRAC_PI_2, PI};

use darwin_body::frame::Odometry;
use darwin_field::frame::{Field, Ground};
use darwin_field::{Pose, wrap_angle};

/// A fall or a bump moves the robot by less than this, unknown to odometry, in metres and radians.
const SLIP: (f32, f32) = (0.7, 0.8);

/// The last moment at which the robot knew where it was.
#[derive(Clone, Copy, Default)]
pub(super) struct Anchor {
    /// Its place then.
    pub(super) place: Pose<Ground, Odometry>,
    /// Its pose then. With none, it knew only that it was in its own half.
    pub(super) pose: Option<Pose<Ground, Field>>,
}

impl Anchor {
    /// Whether a robot that is now at `place` is rather at `pose` than at its [`twin`].
    pub(super) fn allows(&self, pose: Pose<Ground, Field>, place: Pose<Ground, Odometry>) -> bool {
        // Where the robot was at that moment, if it is at `pose` now.
        let then = pose * place.inverse() * self.place;
        let is_in_own_half = then.position().x < 0.0;
        self.pose.map_or(is_in_own_half, |known| {
            let turn = |to: Pose<Ground, Field>| wrap_angle(to.heading() - known.heading()).abs();
            let has_slipped = |to: Pose<Ground, Field>| {
                (to.position() - known.position()).norm() < SLIP.0 && turn(to) < SLIP.1
            };
            if has_slipped(then) || has_slipped(twin(then)) {
                has_slipped(then)
            } else if known.position().x < 0.0 {
                // It was carried, and nobody may carry it into the opponents' half.
                is_in_own_half
            } else {
                // Wherever it was carried, its gyro went with it.
                turn(then) < FRAC_PI_2
            }
        })
    }
}

/// The pose at the other end of the field from which everything looks the same.
pub(super) fn twin(pose: Pose<Ground, Field>) -> Pose<Ground, Field> {
    Pose::<Field, Field>::new(0.0, 0.0, PI) * pose
}
