//! The force sensors in a sole.

use darwin_body::Cuboid;
use nalgebra::Vector2;

use super::skeleton::Touch;

/// A contact this close to the underside, in metres, is on the sole.
const SOLE: f32 = 0.001;

/// The load on a sole.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FootReading {
    /// In newtons.
    pub force: f32,
    /// Where it acts, ahead and to the left of the sole's middle, from −1 to 1. `None` in the air.
    pub centre: Option<Vector2<f32>>,
}

impl FootReading {
    pub(super) fn new(foot: &Cuboid, contacts: impl Iterator<Item = Touch>) -> Self {
        let half = foot.size / 2.0;
        let (mut force, mut moment) = (0.0, Vector2::zeros());
        for contact in contacts {
            let from_centre = contact.point - foot.centre;
            if from_centre.z < SOLE - half.z {
                force += contact.force;
                moment += from_centre.component_div(&half).xy() * contact.force;
            }
        }
        Self {
            force,
            centre: (force > 0.0).then(|| moment / force),
        }
    }
}
