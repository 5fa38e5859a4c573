//! Where the robot touches the ground, which is taken to be level.

use darwin_body::frame::{Odometry, Torso};
use darwin_body::{Body, Cuboid, Posture, Rotation, Side, Vector};
use nalgebra::{Isometry3, Point3, UnitQuaternion, Vector3};

use crate::platform::FootLoad;

/// By how much the other foot must be more loaded to take over, in newtons.
const FORCE_MARGIN: f32 = 2.0;
/// Feet that carry less than this between them, in newtons, are in the air.
const LEAST_LOAD: f32 = 2.0;
/// A sole that is tipped further than this, in radians, is not being stood on.
const STEEPEST_SOLE: f32 = 0.5;

/// How the robot stands in one cycle.
pub(super) struct Footing {
    /// The foot that is taken not to slip, even when it carries no weight.
    pub(super) foot: Side,
    /// Whether the robot stands on that foot.
    pub(super) is_bearing: bool,
    /// How far the torso's origin is above the robot's lowest point.
    pub(super) height: f32,
    /// The lowest corner of `foot`, about which it would tip, in its own frame.
    pivot: Point3<f32>,
    /// The left and the right foot in the torso's frame.
    feet: [Isometry3<f32>; 2],
}

impl Footing {
    /// Goes by the foot sensors if both were read, and otherwise by which foot is lower.
    pub(super) fn new(
        body: &Body,
        posture: &Posture,
        orientation: Rotation<Torso, Odometry>,
        loads: &[Option<FootLoad>; 2],
        last_foot: Side,
    ) -> Self {
        let up = orientation.inverse_transform_vector(&Vector3::z());
        let ankle = |side: Side| side.leg()[5];
        let feet = Side::BOTH.map(|side| posture.link(ankle(side)));
        let corners = Side::BOTH.map(|side| {
            let bounds = &body.hinges[ankle(side)].link.bounds;
            lowest_corner(bounds, &feet[side as usize], up)
        });

        let (this, other) = (last_foot as usize, last_foot.other() as usize);
        let (changes, is_loaded) = match (loads[this], loads[other]) {
            (Some(this), Some(other)) => (
                other.force > this.force + FORCE_MARGIN,
                this.force + other.force >= LEAST_LOAD,
            ),
            // With no margin: even a millimetre's delay spoils the odometry of a side-step.
            _ => (corners[other].1 < corners[this].1, true),
        };
        let foot = if changes {
            last_foot.other()
        } else {
            last_foot
        };
        let is_flat = (feet[foot as usize] * Vector3::z()).dot(&up) > STEEPEST_SOLE.cos();

        let (_, torso) = lowest_corner(&body.torso.bounds, &Isometry3::identity(), up);
        let links = (body.hinges.iter())
            .map(|(joint, hinge)| lowest_corner(&hinge.link.bounds, &posture.link(joint), up).1);
        Self {
            foot,
            is_bearing: is_flat && is_loaded,
            height: -links.fold(torso, f32::min),
            pivot: corners[foot as usize].0,
            feet,
        }
    }

    /// How far a `point` of the torso has moved since `earlier`, if the pivot has stayed put.
    /// `orientations` are the torso's, then and now.
    pub(super) fn travel(
        &self,
        earlier: &Self,
        orientations: [UnitQuaternion<f32>; 2],
        point: Vector3<f32>,
    ) -> Vector<Odometry> {
        let from_pivot = |at: &Self| point - (at.feet[self.foot as usize] * self.pivot).coords;
        let [then, now] = orientations;
        Vector::from_raw(now * from_pivot(self) - then * from_pivot(earlier))
    }

    /// How far the foot has turned about the vertical since `earlier`, by those orientations.
    pub(super) fn twist(&self, earlier: &Self, orientations: [UnitQuaternion<f32>; 2]) -> f32 {
        let foot = |at: &Self| at.feet[self.foot as usize].rotation;
        let [then, now] = orientations;
        (now * foot(self) / (then * foot(earlier))).scaled_axis().z
    }
}

/// That corner in the link's frame, and its height above the torso's origin.
fn lowest_corner(
    bounds: &Cuboid,
    link_to_torso: &Isometry3<f32>,
    up: Vector3<f32>,
) -> (Point3<f32>, f32) {
    let upwards = link_to_torso.inverse_transform_vector(&up).map(f32::signum);
    let corner = bounds.centre - bounds.size.component_mul(&upwards) / 2.0;
    (corner, (link_to_torso * corner).coords.dot(&up))
}
