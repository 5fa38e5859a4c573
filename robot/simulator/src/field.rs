//! The floor and the two goals.

use rapier3d_f64::prelude::*;
use serde::{Deserialize, Serialize};

/// Half the thickness of a net.
const NET: f64 = 0.02;

/// The field, in metres. The default is RoboCup's kid-size field of 2013.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FieldSettings {
    /// From goal line to goal line.
    pub length: f32,
    /// From touch line to touch line.
    pub width: f32,
    /// Between the posts.
    pub goal_width: f32,
    /// Under the crossbar.
    pub goal_height: f32,
    /// From the goal line to the back of the net.
    pub goal_depth: f32,
    /// Of the posts and the crossbar.
    pub post_diameter: f32,
    /// The coefficient between any two things that touch.
    pub friction: f32,
}

impl Default for FieldSettings {
    fn default() -> Self {
        Self {
            length: 6.0,
            width: 4.0,
            goal_width: 1.5,
            goal_height: 0.8,
            goal_depth: 0.5,
            post_diameter: 0.1,
            friction: 0.9,
        }
    }
}

impl FieldSettings {
    /// Adds a floor without end, and the goals.
    pub(crate) fn build(&self, physics: &mut PhysicsWorld) {
        let floor = ColliderBuilder::new(SharedShape::halfspace(Vector::Z));
        let goals = [-1.0, 1.0].into_iter().flat_map(|end| self.goal(end));
        for part in goals.chain([floor]) {
            physics.insert_collider(part.friction(self.friction.into()), None);
        }
    }

    /// The goal on the side of x that has the sign of `end`. Its nets are rigid, and deaden the ball.
    fn goal(&self, end: f64) -> [ColliderBuilder; 7] {
        let radius = f64::from(self.post_diameter) / 2.0;
        let line = end * f64::from(self.length) / 2.0;
        let side = f64::from(self.goal_width) / 2.0 + radius;
        let top = f64::from(self.goal_height) + radius;
        let depth = f64::from(self.goal_depth);
        let middle = line + end * depth / 2.0;

        let bar = |from: [f64; 3], to: [f64; 3]| {
            ColliderBuilder::capsule_from_endpoints(from.into(), to.into(), radius)
        };
        let net = |centre: [f64; 3], [x, y, z]: [f64; 3]| {
            ColliderBuilder::cuboid(x, y, z)
                .translation(centre.into())
                .restitution_combine_rule(CoefficientCombineRule::Min)
        };
        [
            bar([line, -side, 0.0], [line, -side, top]),
            bar([line, side, 0.0], [line, side, top]),
            bar([line, -side, top], [line, side, top]),
            net([middle, -side, top / 2.0], [depth / 2.0, NET, top / 2.0]),
            net([middle, side, top / 2.0], [depth / 2.0, NET, top / 2.0]),
            net([middle, 0.0, top], [depth / 2.0, side, NET]),
            net(
                [line + end * (depth + NET), 0.0, top / 2.0],
                [NET, side, top / 2.0],
            ),
        ]
    }
}
