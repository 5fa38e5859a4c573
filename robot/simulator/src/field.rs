//! The floor and the two goals.

use darwin_field::Dimensions;
use rapier3d_f64::prelude::*;
use serde::{Deserialize, Serialize};

/// Half the thickness of a net.
const NET: f64 = 0.02;

/// What the field's dimensions do not say.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FloorSettings {
    /// The coefficient between any two things that touch.
    pub friction: f32,
}

/// Adds a floor without end, and the goals.
pub(crate) fn build(physics: &mut PhysicsWorld, field: &Dimensions, friction: f32) {
    let floor = ColliderBuilder::new(SharedShape::halfspace(Vector::Z));
    let goals = [-1.0, 1.0].into_iter().flat_map(|end| goal(field, end));
    for part in goals.chain([floor]) {
        physics.insert_collider(part.friction(friction.into()), None);
    }
}

/// The goal on the side of x that has the sign of `end`. Its nets are rigid, and deaden the ball.
fn goal(field: &Dimensions, end: f64) -> [ColliderBuilder; 7] {
    let radius = f64::from(field.post_diameter) / 2.0;
    let line = end * f64::from(field.length) / 2.0;
    let side = f64::from(field.goal_width) / 2.0 + radius;
    let top = f64::from(field.goal_height) + radius;
    let depth = f64::from(field.goal_depth);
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
