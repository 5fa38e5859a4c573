//! A robot that only stands there. It is fixed to the floor, and so costs no physics.

use darwin_body::{Body, Joints, STANCE};
use nalgebra::{Translation3, Vector2};
use rapier3d_f64::prelude::{ColliderBuilder, PhysicsWorld};

use crate::camera::Figure;
use crate::precision::{widen, widen_pose};
use crate::{Placement, Posture, Spot};

pub(crate) struct Obstacle {
    pub(crate) position: Vector2<f32>,
    pub(crate) figure: Figure,
}

impl Obstacle {
    pub(crate) fn new(physics: &mut PhysicsWorld, spot: Spot, friction: f32) -> Self {
        let body = Body::darwin();
        let torso = Placement::new(Posture::Standing).on(spot).torso(body);
        let posture = body.posture(&STANCE);
        let links = Joints::from_fn(|joint| torso * posture.link(joint));
        let limbs = links.iter().map(|(joint, pose)| (Some(joint), pose));
        for (joint, pose) in limbs.chain([(None, &torso)]) {
            let bounds = body.link(joint).bounds;
            let half = widen(bounds.size / 2.0);
            let part = ColliderBuilder::cuboid(half.x, half.y, half.z)
                .position(widen_pose(pose * Translation3::from(bounds.centre)))
                .friction(friction.into());
            physics.insert_collider(part, None);
        }
        Self {
            position: Vector2::new(spot.x, spot.y),
            figure: Figure::new(&torso, &links),
        }
    }
}
