//! What counts as a fall.

use crate::Motion;

const TIPPED: f32 = 60f32.to_radians();
const UPRIGHT: f32 = 30f32.to_radians();
/// Between the height of the shoulders when sitting and in the stance, in metres. Getting up passes
/// through upright crouches, and losing one of those is not another fall.
const STANDING_HEIGHT: f32 = 0.28;

#[derive(Default)]
pub(super) struct Falls {
    pub(super) is_fallen: bool,
    pub(super) count: u32,
}

impl Falls {
    pub(super) fn place(&mut self, torso: &Motion) {
        self.is_fallen = torso.tilt() > TIPPED;
    }

    pub(super) fn watch(&mut self, torso: &Motion) {
        if self.is_fallen {
            self.is_fallen = torso.tilt() > UPRIGHT || torso.height() < STANDING_HEIGHT;
        } else if torso.tilt() > TIPPED {
            self.is_fallen = true;
            self.count += 1;
        }
    }
}
