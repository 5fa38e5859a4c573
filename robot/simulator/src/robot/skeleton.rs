//! The links and joints, as one of rapier's multibodies with a free base.
//!
//! Each rigid body's origin is at its centre of mass, and not at its joint: rapier takes the base's
//! speed for that of its centre of mass, yet turns the base about its origin.

use darwin_body::{Body, Joint, Joints, Link};
use nalgebra::{Isometry3, Point3, Vector3, Vector6};
use rapier3d_f64::prelude::*;

use super::DT;
use crate::precision::{narrow, narrow_pose, widen, widen_pose};
use crate::{Motion, Settings};

/// The base's freedoms, which come before the joints' one each.
const BASE: usize = 6;
/// The freedom that a revolute joint leaves.
const TURN: usize = JointAxis::AngX as usize;

/// What acts in a joint during a step.
pub(super) struct Effort {
    /// What a spring pulls it towards.
    pub(super) angle: f32,
    /// The spring's, in N·m/rad.
    pub(super) stiffness: f32,
    /// The most that the spring gives.
    pub(super) max_torque: f32,
    /// In N·m·s/rad, and not within that limit.
    pub(super) damping: f32,
}

/// A place where something presses on a link.
pub(super) struct Touch {
    /// In the link's frame.
    pub(super) point: Point3<f32>,
    /// In newtons, along the contact's normal.
    pub(super) force: f32,
}

pub(super) struct Skeleton {
    body: &'static Body,
    /// Any of its joints leads to the multibody.
    handle: MultibodyJointHandle,
    /// The torso, and then each joint's link.
    parts: [(RigidBodyHandle, ColliderHandle); 21],
    push: Vector3<f32>,
}

impl Skeleton {
    pub(super) fn new(
        physics: &mut PhysicsWorld,
        body: &'static Body,
        settings: &Settings,
    ) -> Self {
        // Pairs of its own links are dropped in the broad phase, as long as there are groups to spare.
        let robots = physics.multibody_joints.multibodies().count() as u32;
        let groups = 1u32.checked_shl(robots).map(Group::from_bits_retain);
        let groups = groups.map_or(InteractionGroups::all(), |own| {
            InteractionGroups::all()
                .with_memberships(own)
                .with_filter(!own)
        });
        let parts = std::array::from_fn(|index| {
            let link = body.link(index.checked_sub(1).map(|joint| Joint::ALL[joint]));
            add_link(physics, link, settings.floor.friction, groups)
        });
        let handles = Joint::ALL.map(|joint| {
            let hinge = &body.hinges[joint];
            let margin = settings.servos.end_stop_margin;
            let stops = [hinge.limits.start() - margin, hinge.limits.end() + margin];
            let on_parent = hinge.offset - body.link(hinge.parent).centre_of_mass.coords;
            let revolute = RevoluteJointBuilder::new(widen(*hinge.axis))
                .local_anchor1(widen(on_parent))
                .local_anchor2(widen(-hinge.link.centre_of_mass.coords))
                .limits(stops.map(f64::from))
                // A harder end stop lets go at once, and the joint chatters against it.
                .softness(SpringCoefficients::contact_static_defaults())
                .motor_model(MotorModel::ForceBased);
            let (parent, child) = (parts[index(hinge.parent)].0, parts[index(Some(joint))].0);
            (physics.insert_multibody_joint(parent, child, revolute)).expect("the body is a tree")
        });
        let skeleton = Self {
            body,
            handle: handles[0],
            parts,
            push: Vector3::zeros(),
        };
        let multibody = skeleton.multibody_mut(&mut physics.multibody_joints);
        // Neighbouring boxes overlap, and would knock the robot over.
        multibody.set_self_contacts_enabled(false);
        // rapier damps the base too, which would be a helping hand.
        multibody.damping_mut().fill(0.0);
        multibody.armature_mut().as_mut_slice()[BASE..].fill(settings.servos.rotor_inertia.into());
        skeleton
    }

    /// Puts it at rest in a pose.
    pub(super) fn place(
        &self,
        physics: &mut PhysicsWorld,
        torso: Isometry3<f32>,
        angles: &Joints<f32>,
    ) {
        let centre = nalgebra::Translation3::from(self.body.torso.centre_of_mass);
        physics.bodies[self.parts[0].0].set_position(widen_pose(torso * centre), true);
        let multibody = self.multibody_mut(&mut physics.multibody_joints);
        for (link, &angle) in multibody.links_mut().skip(1).zip(&angles.0) {
            let turn = f64::from(angle) - link.joint.coords()[TURN];
            link.joint.apply_displacement(&[turn]);
        }
        multibody.generalized_velocity_mut().fill(0.0);
        multibody.forward_kinematics(&physics.bodies, true);
        for link in multibody.links() {
            physics.bodies[link.rigid_body_handle()].set_position(*link.local_to_world(), true);
        }
    }

    pub(super) fn exert(&self, physics: &mut PhysicsWorld, efforts: &Joints<Effort>) {
        let multibody = self.multibody_mut(&mut physics.multibody_joints);
        for (link, effort) in multibody.links_mut().skip(1).zip(&efforts.0) {
            let angle = link.joint.coords()[TURN];
            let joint = &mut link.joint.data;
            // To the engine, a motor without stiffness is a brake.
            (joint.motor_axes).set(JointAxesMask::ANG_X, effort.stiffness > 0.0);
            let motor = &mut joint.motors[TURN];
            motor.target_pos = effort.angle.into();
            motor.stiffness = effort.stiffness.into();
            motor.max_force = effort.max_torque.into();
            // An end stop acts only once it is passed, but costs a solve whenever it is on.
            let stops = joint.limits[TURN].min..=joint.limits[TURN].max;
            (joint.limit_axes).set(JointAxesMask::ANG_X, !stops.contains(&angle));
        }
        // A motor's own damping would fall under its torque limit, and so not limit its speed.
        for (freedom, effort) in (BASE..).zip(&efforts.0) {
            multibody.damping_mut()[freedom] = effort.damping.into();
        }
    }

    /// Sets the force on the torso's centre of mass.
    pub(super) fn push(&mut self, physics: &mut PhysicsWorld, force: Vector3<f32>) {
        if force != self.push {
            self.push = force;
            let torso = &mut physics.bodies[self.parts[0].0];
            torso.reset_forces(true);
            torso.add_force(widen(force), true);
        }
    }

    /// The joints' angles, and their speeds.
    pub(super) fn joints(&self, physics: &PhysicsWorld) -> (Joints<f32>, Joints<f32>) {
        let multibody = self.multibody(physics);
        let speeds = multibody.generalized_velocity();
        (
            Joints::from_fn(|joint| link(multibody, Some(joint)).joint.coords()[TURN] as f32),
            Joints::from_fn(|joint| speeds[BASE + joint as usize] as f32),
        )
    }

    /// The pose of the link that `joint` turns, or of the torso.
    pub(super) fn pose(&self, physics: &PhysicsWorld, joint: Option<Joint>) -> Isometry3<f32> {
        let centre = narrow_pose(*link(self.multibody(physics), joint).local_to_world());
        centre * nalgebra::Translation3::from(-self.body.link(joint).centre_of_mass.coords)
    }

    /// And its motion.
    pub(super) fn motion(&self, physics: &PhysicsWorld, joint: Option<Joint>) -> Motion {
        let multibody = self.multibody(physics);
        // The rigid bodies' own velocities are a step old.
        let twist: Vector6<f32> =
            (multibody.body_jacobian(index(joint)) * multibody.generalized_velocity()).cast();
        let centre = Motion {
            pose: narrow_pose(*link(multibody, joint).local_to_world()),
            velocity: twist.xyz(),
            angular_rate: twist.fixed_rows::<3>(3).into(),
        };
        centre.shifted(-self.body.link(joint).centre_of_mass.coords)
    }

    /// What pressed on a link during the last step.
    pub(super) fn contacts(
        &self,
        physics: &PhysicsWorld,
        joint: Option<Joint>,
    ) -> impl Iterator<Item = Touch> {
        let collider = self.parts[index(joint)].1;
        let centre = self.body.link(joint).bounds.centre;
        let pairs = physics.contact_pairs_with(collider);
        let touching = pairs.filter(|pair| pair.has_any_active_contact());
        touching.flat_map(move |pair| {
            let points = pair.solver_manifolds().iter().flat_map(|it| &it.points);
            points.map(move |contact| Touch {
                point: centre
                    + narrow(match pair.collider1 == collider {
                        true => contact.local_p1,
                        false => contact.local_p2,
                    }),
                force: contact.data.impulse as f32 / DT,
            })
        })
    }

    fn multibody<'a>(&self, physics: &'a PhysicsWorld) -> &'a Multibody {
        let found = physics.multibody_joints.get(self.handle);
        found.expect("robots are never removed").0
    }

    fn multibody_mut<'a>(&self, joints: &'a mut MultibodyJointSet) -> &'a mut Multibody {
        let found = joints.get_mut_internal(self.handle);
        found.expect("robots are never removed").0
    }
}

fn index(joint: Option<Joint>) -> usize {
    joint.map_or(0, |joint| joint as usize + 1)
}

fn link(multibody: &Multibody, joint: Option<Joint>) -> &MultibodyLink {
    multibody.link(index(joint)).expect("each joint has a link")
}

fn add_link(
    physics: &mut PhysicsWorld,
    link: &Link,
    friction: f32,
    groups: InteractionGroups,
) -> (RigidBodyHandle, ColliderHandle) {
    let mass = MassProperties::new(Vector::ZERO, link.mass.into(), widen(link.inertia));
    let half = widen(link.bounds.size / 2.0);
    physics.insert(
        // New goals would not wake a sleeping robot.
        RigidBodyBuilder::dynamic()
            .additional_mass_properties(mass)
            .can_sleep(false),
        ColliderBuilder::cuboid(half.x, half.y, half.z)
            .translation(widen(link.bounds.centre - link.centre_of_mass))
            .density(0.0)
            .collision_groups(groups)
            .friction(friction.into()),
    )
}
