//! The ball, and the goals that it scores.

use darwin_field::Dimensions;
use nalgebra::Vector2;
use rapier3d_f64::prelude::*;
use serde::{Deserialize, Serialize};

use crate::precision::{narrow, narrow_pose, widen};
use crate::{Motion, Settings};

/// A ball that is slower than about this, in m/s, is left out of the physics until it is touched.
const AT_REST: f64 = 2e-4;

/// A thin shell. Its size is one of the field's dimensions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BallSettings {
    /// In kilograms.
    pub mass: f32,
    /// Its coefficient of restitution. That of a contact is the mean of the two parts', and a robot's
    /// and the floor's are zero.
    pub bounce: f32,
    /// The damping of its spin, per second, which stands in for rolling resistance.
    pub rolling_drag: f32,
}

/// How often the whole ball has crossed each goal line between the posts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    /// In the goal at +x.
    pub goals: u32,
    /// In the goal at −x.
    pub own_goals: u32,
}

pub(crate) struct Ball {
    body: RigidBodyHandle,
    radius: f32,
    /// From a goal until the ball is wholly back on the field, so that rattling about counts once.
    is_dead: bool,
    pub(crate) score: Score,
}

impl Ball {
    /// A ball on the centre spot.
    pub(crate) fn new(physics: &mut PhysicsWorld, diameter: f32, settings: &Settings) -> Self {
        let (friction, settings) = (settings.floor.friction, &settings.ball);
        let (mass, radius) = (f64::from(settings.mass), f64::from(diameter) / 2.0);
        let inertia = Vector::splat(2.0 / 3.0 * mass * radius * radius);
        let (body, _) = physics.insert(
            RigidBodyBuilder::dynamic()
                .translation(Vector::Z * radius)
                .angular_damping(settings.rolling_drag.into()),
            ColliderBuilder::ball(radius)
                .mass_properties(MassProperties::new(Vector::ZERO, mass, inertia))
                .friction(friction.into())
                .restitution(settings.bounce.into()),
        );
        physics.bodies[body]
            .activation_mut()
            .normalized_linear_threshold = AT_REST;
        Self {
            body,
            radius: diameter / 2.0,
            is_dead: false,
            score: Score::default(),
        }
    }

    pub(crate) fn place(&self, physics: &mut PhysicsWorld, at: Vector2<f32>, speed: Vector2<f32>) {
        let body = &mut physics.bodies[self.body];
        let velocity = widen(speed.push(0.0));
        body.set_translation(widen(at.push(self.radius)), true);
        body.set_linvel(velocity, true);
        body.set_angvel(Vector::Z.cross(velocity) / f64::from(self.radius), true);
    }

    pub(crate) fn motion(&self, physics: &PhysicsWorld) -> Motion {
        let body = &physics.bodies[self.body];
        Motion {
            pose: narrow_pose(*body.position()),
            velocity: narrow(body.linvel()),
            angular_rate: narrow(body.angvel()),
        }
    }

    /// The mouth is the only way into a goal, so a ball that is inside one has scored.
    pub(crate) fn keep_score(&mut self, physics: &PhysicsWorld, field: &Dimensions) {
        let at = narrow(physics.bodies[self.body].translation());
        let past_line = at.x.abs() - field.length / 2.0;
        let is_in_goal = (self.radius..field.goal_depth).contains(&past_line)
            && at.y.abs() < (field.goal_width + field.post_diameter) / 2.0
            && at.z < field.goal_height + field.post_diameter / 2.0;
        if is_in_goal && !self.is_dead {
            self.is_dead = true;
            match at.x > 0.0 {
                true => self.score.goals += 1,
                false => self.score.own_goals += 1,
            }
        } else if past_line < -self.radius {
            self.is_dead = false;
        }
    }
}
