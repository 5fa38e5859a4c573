//! Where a robot may be put down. All these places are in its own half, which is the only thing
//! that tells the two ends of the field apart.

use std::f32::consts::FRAC_PI_2;

use crate::frame::{Field, Ground};
use crate::{Dimensions, End, Pose};

/// How far a robot's middle stays from a line that it must not touch.
const CLEARANCE: f32 = 0.2;

impl Dimensions {
    /// Where a robot comes back after a penalty: on either touch line, level with the own penalty
    /// mark and facing it.
    pub fn re_entries(&self) -> [Pose<Ground, Field>; 2] {
        let x = self.penalty_mark(End::Own).x;
        [-1.0, 1.0].map(|side| Pose::new(x, side * self.width / 2.0, -side * FRAC_PI_2))
    }

    /// Just outside the centre circle, facing the ball.
    pub fn kick_off_place(&self) -> Pose<Ground, Field> {
        Pose::new(-self.circle_radius() - CLEARANCE, 0.0, 0.0)
    }

    /// Just before the middle of the own goal.
    pub fn keeper_place(&self) -> Pose<Ground, Field> {
        Pose::new(self.goal(End::Own).x + CLEARANCE, 0.0, 0.0)
    }

    /// To the right and the left of the own penalty mark, facing the opponents.
    pub fn support_places(&self) -> [Pose<Ground, Field>; 2] {
        let x = self.penalty_mark(End::Own).x;
        [-1.0, 1.0].map(|side| Pose::new(x, side * self.width / 4.0, 0.0))
    }

    /// The legal starting positions: all of the places above.
    pub fn starts(&self) -> [Pose<Ground, Field>; 6] {
        let [right_entry, left_entry] = self.re_entries();
        let [right, left] = self.support_places();
        let (kick_off, keeper) = (self.kick_off_place(), self.keeper_place());
        [kick_off, right, left, right_entry, left_entry, keeper]
    }
}

#[cfg(test)]
mod tests {
    use darwin_body::Point;

    use super::*;

    #[test]
    fn every_start_is_in_the_own_half_outside_the_circle_and_faces_the_field() {
        let field = Dimensions::default();
        for start in field.starts() {
            let position = start.position();
            assert!(position.x < 0.0 && position.coords.norm() > field.circle_radius());
            assert!(field.contains(start * Point::new(1.0, 0.0, 0.0), -0.5));
        }
    }
}
