//! Where and how a robot is put down.

use std::f32::consts::FRAC_PI_2;

use darwin_body::{Body, Joint, Joints, STANCE, Side};
use darwin_field::Pose;
use darwin_field::frame::{Field, Ground};
use nalgebra::{Isometry3, UnitQuaternion, Vector3};
use serde::{Deserialize, Serialize};

use crate::Variation;
use crate::chance::Chance;

/// What a robot rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Posture {
    /// Its soles, in the [`STANCE`].
    Standing,
    /// Its soles, with the legs folded.
    Sitting,
    /// Its chest.
    OnFront,
    /// Its back.
    OnBack,
    /// Its left side.
    OnLeft,
    /// Its right side.
    OnRight,
}

/// A place on the field, and a heading.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    /// From the centre spot towards the opponents' goal.
    pub x: f32,
    /// From the centre spot to the left.
    pub y: f32,
    /// To the left of +x.
    #[serde(default)]
    pub heading: f32,
}

impl From<Pose<Ground, Field>> for Spot {
    fn from(pose: Pose<Ground, Field>) -> Self {
        Self {
            x: pose.position().x,
            y: pose.position().y,
            heading: pose.heading(),
        }
    }
}

/// A [`Placement`] as a file of settings gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Start {
    /// What it rests on.
    pub posture: Posture,
    /// From the centre spot towards the opponents' goal.
    pub x: f32,
    /// From the centre spot to the left.
    pub y: f32,
    /// To the left of +x.
    pub heading: f32,
}

impl From<&Start> for Placement {
    fn from(start: &Start) -> Self {
        let placement = Self::new(start.posture);
        placement.at(start.x, start.y).facing(start.heading)
    }
}

/// How to put a robot down. It is then at rest, with its servos holding its angles.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    posture: Posture,
    angles: Joints<f32>,
    position: [f32; 2],
    heading: f32,
    height: f32,
}

impl Placement {
    /// A metre short of the centre spot, and facing it.
    pub fn new(posture: Posture) -> Self {
        Self {
            posture,
            angles: posture.angles(),
            position: [-1.0, 0.0],
            heading: 0.0,
            height: 0.0,
        }
    }

    /// With the torso's origin over this point.
    pub fn at(mut self, x: f32, y: f32) -> Self {
        self.position = [x, y];
        self
    }

    /// Turned to the left of +x by this angle. A robot that lies faced this way before it tipped over.
    pub fn facing(mut self, heading: f32) -> Self {
        self.heading = heading;
        self
    }

    /// Both [`at`](Self::at) and [`facing`](Self::facing).
    pub fn on(self, spot: Spot) -> Self {
        self.at(spot.x, spot.y).facing(spot.heading)
    }

    /// With other angles than the posture's own.
    pub fn with_angles(mut self, angles: Joints<f32>) -> Self {
        self.angles = angles;
        self
    }

    /// With its lowest corner this far above the floor.
    pub fn raised(mut self, height: f32) -> Self {
        self.height = height;
        self
    }

    pub(crate) fn angles(&self) -> &Joints<f32> {
        &self.angles
    }

    pub(crate) fn varied(&self, by: &Variation, chance: &mut Chance) -> Self {
        Self {
            angles: Joints(self.angles.0.map(|angle| angle + chance.within(by.angles))),
            position: self.position.map(|at| at + chance.within(by.position)),
            heading: self.heading + chance.within(by.heading),
            ..*self
        }
    }

    /// The torso's pose on the field.
    pub(crate) fn torso(&self, body: &Body) -> Isometry3<f32> {
        let links = body.posture(&self.angles);
        let tipped = |roll, pitch| UnitQuaternion::from_euler_angles(roll, pitch, 0.0);
        let tilt = match self.posture {
            Posture::Standing | Posture::Sitting => {
                let [left, right] = Side::BOTH.map(|side| links.sole_to_torso(side).rotation);
                left.nlerp(&right, 0.5).inverse()
            }
            Posture::OnFront => tipped(0.0, FRAC_PI_2),
            Posture::OnBack => tipped(0.0, -FRAC_PI_2),
            Posture::OnLeft => tipped(-FRAC_PI_2, 0.0),
            Posture::OnRight => tipped(FRAC_PI_2, 0.0),
        };
        let limbs = Joint::ALL.into_iter().flat_map(|joint| {
            let corners = body.hinges[joint].link.bounds.corners();
            corners.map(|corner| links.link(joint) * corner)
        });
        let corners = limbs.chain(body.torso.bounds.corners());
        let lowest = corners.map(|corner| (tilt * corner).z).fold(0.0, f32::min);

        let [x, y] = self.position;
        Isometry3::new(
            Vector3::new(x, y, self.height - lowest),
            Vector3::z() * self.heading,
        ) * tilt
    }
}

impl Posture {
    fn angles(self) -> Joints<f32> {
        // Hip pitch, knee and ankle pitch, in degrees.
        let leg: [f32; 3] = match self {
            Self::Standing => return STANCE,
            Self::Sitting => [-68.0, 128.0, -70.0],
            Self::OnFront | Self::OnBack | Self::OnLeft | Self::OnRight => [0.0; 3],
        };
        let mut angles = match self {
            Self::Sitting => STANCE,
            _ => Joints::default(),
        };
        for side in Side::BOTH {
            for (&joint, degrees) in side.leg()[2..].iter().zip(leg) {
                angles[joint] = degrees.to_radians();
            }
        }
        angles
    }
}
