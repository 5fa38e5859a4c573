//! What really happens, which no module of the robot may see.

use std::f32::consts::PI;
use std::time::Duration;

use darwin_body::Joints;
use nalgebra::{Isometry3, Vector2, Vector3};

use crate::Score;

/// One robot and the ball, exactly, in the field's frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Truth {
    /// How long the world has run.
    pub time: Duration,
    /// The torso.
    pub torso: Motion,
    /// The camera, which looks along its x.
    pub camera: Motion,
    /// The link that each joint turns.
    pub links: Joints<Motion>,
    /// The joints' angles.
    pub angles: Joints<f32>,
    /// The joints' speeds, in radians a second.
    pub speeds: Joints<f32>,
    /// The whole robot's.
    pub centre_of_mass: Vector3<f32>,
    /// From when the torso tips past 60°, until it is within 30° of upright and at standing height.
    pub is_fallen: bool,
    /// How often it has fallen. Being put on the floor is no fall.
    pub falls: u32,
    /// The hardest knocks since it was last placed.
    pub impacts: Impacts,
    /// The ball.
    pub ball: Motion,
    /// The goals so far.
    pub score: Score,
}

impl Truth {
    /// The same, as the team that attacks the goal at −x has it.
    pub fn turned_round(self) -> Self {
        let half_turn = Isometry3::rotation(Vector3::z() * PI);
        let turned = |motion: Motion| Motion {
            pose: half_turn * motion.pose,
            velocity: half_turn * motion.velocity,
            angular_rate: half_turn * motion.angular_rate,
        };
        Self {
            torso: turned(self.torso),
            camera: turned(self.camera),
            links: Joints(self.links.0.map(turned)),
            centre_of_mass: half_turn * self.centre_of_mass,
            ball: turned(self.ball),
            score: Score {
                goals: self.score.own_goals,
                own_goals: self.score.goals,
            },
            ..self
        }
    }
}

/// Where a rigid thing is and how it moves, along the field's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    /// Turns its points into the field's.
    pub pose: Isometry3<f32>,
    /// That of its origin.
    pub velocity: Vector3<f32>,
    /// In radians a second.
    pub angular_rate: Vector3<f32>,
}

/// The greatest contact force over one [step](crate::STEP), in newtons. The parts are rigid, so use
/// these to compare falls, and not as the force on a real shell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Impacts {
    /// On the torso.
    pub torso: f32,
    /// On the head.
    pub head: f32,
}

impl Motion {
    /// The point of the field that it is over.
    pub fn position(&self) -> Vector2<f32> {
        self.pose.translation.vector.xy()
    }

    /// How far it is above the floor.
    pub fn height(&self) -> f32 {
        self.pose.translation.z
    }

    /// The angle of its x to the left of the field's.
    pub fn heading(&self) -> f32 {
        let ahead = self.pose * Vector3::x();
        ahead.y.atan2(ahead.x)
    }

    /// The angle between its z and straight up.
    pub fn tilt(&self) -> f32 {
        let up = self.pose * Vector3::z();
        up.xy().norm().atan2(up.z)
    }

    /// The motion of a frame that is fixed to it, with the same axes and its origin at `offset`.
    pub(crate) fn shifted(&self, offset: Vector3<f32>) -> Self {
        let lever = self.pose * offset;
        Self {
            pose: nalgebra::Translation3::from(lever) * self.pose,
            velocity: self.velocity + self.angular_rate.cross(&lever),
            angular_rate: self.angular_rate,
        }
    }
}
