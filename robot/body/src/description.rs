//! The URDF, and what is read from it.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use nalgebra::{Isometry3, Point3, UnitQuaternion, UnitVector3, Vector3};
use urdf_rs::{Geometry, JointType, Robot};

use crate::{Joint, Joints, Side};

/// The robot's description, as published on `robot_description`.
pub const URDF: &str = include_str!("../darwin.urdf");

/// The robot's parts. With every angle at zero, all links are parallel to the torso.
#[derive(Debug)]
#[non_exhaustive]
pub struct Body {
    /// The root of the tree.
    pub torso: Link,
    /// Each joint with the link that it turns. A parent comes before its children.
    pub hinges: Joints<Hinge>,
    /// The frames that are fixed to a link.
    pub fixtures: Vec<Fixture>,
    /// The camera, from the head's origin. It looks along the head's x.
    pub camera: Vector3<f32>,
    /// The accelerometer, from the torso's origin.
    pub imu: Vector3<f32>,
    soles: [Vector3<f32>; 2],
}

/// A rigid part. Its origin is at the joint that turns it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Link {
    /// Its name in the URDF and in tf.
    pub name: String,
    /// In kilograms.
    pub mass: f32,
    /// In its own frame.
    pub centre_of_mass: Point3<f32>,
    /// About its centre of mass and along its own axes, in kg·m².
    pub inertia: Vector3<f32>,
    /// The box with which it collides.
    pub bounds: Cuboid,
}

/// A box along a link's axes.
#[derive(Clone, Copy, Debug)]
pub struct Cuboid {
    /// In the link's frame.
    pub centre: Point3<f32>,
    /// The full lengths of its edges.
    pub size: Vector3<f32>,
}

/// A joint, and the link that it turns.
#[derive(Debug)]
#[non_exhaustive]
pub struct Hinge {
    /// The joint whose link carries this one, or `None` on the torso.
    pub parent: Option<Joint>,
    /// Where it is on that link.
    pub offset: Vector3<f32>,
    /// What it turns about.
    pub axis: UnitVector3<f32>,
    /// The angles that it can take.
    pub limits: RangeInclusive<f32>,
    /// The servo's stall torque, in N·m.
    pub max_torque: f32,
    /// The servo's speed with no load, in radians a second.
    pub max_speed: f32,
    /// What it turns.
    pub link: Link,
}

/// A massless frame that is fixed to another.
#[derive(Debug)]
#[non_exhaustive]
pub struct Fixture {
    /// Its name in the URDF and in tf.
    pub name: String,
    /// The name of the frame that carries it.
    pub parent: String,
    /// Its pose in that frame.
    pub pose: Isometry3<f32>,
}

impl Body {
    /// The Darwin-OP. The first call parses [`URDF`], so make it before the control loop starts.
    pub fn darwin() -> &'static Self {
        static DARWIN: LazyLock<Body> = LazyLock::new(|| {
            Body::read(&urdf_rs::read_from_string(URDF).expect("darwin.urdf should be valid"))
        });
        &DARWIN
    }

    /// The link that `joint` turns, or the torso for `None`.
    pub fn link(&self, joint: Option<Joint>) -> &Link {
        joint.map_or(&self.torso, |joint| &self.hinges[joint].link)
    }

    /// The sole, from the origin of its foot.
    pub fn sole(&self, side: Side) -> Vector3<f32> {
        self.soles[side as usize]
    }

    /// The whole robot's, in kilograms.
    pub fn mass(&self) -> f32 {
        let limbs = self.hinges.0.iter().map(|hinge| hinge.link.mass);
        self.torso.mass + limbs.sum::<f32>()
    }

    // The URDF is compiled in, so a fault in it is a bug that any test finds, and panics.
    fn read(robot: &Robot) -> Self {
        let fixed = |joint: &&urdf_rs::Joint| joint.joint_type == JointType::Fixed;
        let fixtures: Vec<_> = (robot.joints.iter().filter(fixed))
            .map(Fixture::read)
            .collect();
        let offset = |name| match fixtures.iter().find(|fixture| fixture.name == name) {
            Some(fixture) => fixture.pose.translation.vector,
            None => panic!("darwin.urdf has no fixed link {name}"),
        };
        Self {
            torso: Link::read(robot, "base_link"),
            hinges: Joints::from_fn(|joint| Hinge::read(robot, joint)),
            camera: offset("camera_link"),
            imu: offset("imu_link"),
            soles: ["left_sole", "right_sole"].map(offset),
            fixtures,
        }
    }
}

impl Link {
    fn read(robot: &Robot, name: &str) -> Self {
        let Some(link) = robot.links.iter().find(|link| link.name == name) else {
            panic!("darwin.urdf has no link {name}");
        };
        let [
            urdf_rs::Collision {
                origin,
                geometry: Geometry::Box { size },
                ..
            },
        ] = &link.collision[..]
        else {
            panic!("{name} in darwin.urdf should collide as one box");
        };
        let inertia = &link.inertial.inertia;
        Self {
            name: name.to_owned(),
            mass: link.inertial.mass.value as f32,
            centre_of_mass: offset(&link.inertial.origin).into(),
            inertia: vector([inertia.ixx, inertia.iyy, inertia.izz]),
            bounds: Cuboid {
                centre: offset(origin).into(),
                size: vector(**size),
            },
        }
    }
}

impl Cuboid {
    /// Its eight corners, in the link's frame.
    pub fn corners(&self) -> [Point3<f32>; 8] {
        std::array::from_fn(|corner| {
            let towards = Vector3::from_fn(|axis, _| (corner >> axis & 1) as f32 - 0.5);
            self.centre + self.size.component_mul(&towards)
        })
    }
}

impl Hinge {
    /// The pose of its link in the parent's frame, at this angle.
    pub fn pose(&self, angle: f32) -> Isometry3<f32> {
        let turn = UnitQuaternion::from_axis_angle(&self.axis, angle);
        Isometry3::from_parts(self.offset.into(), turn)
    }

    /// The nearest angle within its limits.
    pub fn clamp(&self, angle: f32) -> f32 {
        angle.clamp(*self.limits.start(), *self.limits.end())
    }

    fn read(robot: &Robot, joint: Joint) -> Self {
        let find = |joint: Joint| {
            let found = robot.joints.iter().find(|it| it.name == joint.name());
            found.unwrap_or_else(|| panic!("darwin.urdf has no joint {joint}"))
        };
        let hinge = find(joint);
        Self {
            parent: (Joint::ALL.into_iter()).find(|&it| find(it).child.link == hinge.parent.link),
            offset: offset(&hinge.origin),
            axis: UnitVector3::new_normalize(vector(*hinge.axis.xyz)),
            limits: hinge.limit.lower as f32..=hinge.limit.upper as f32,
            max_torque: hinge.limit.effort as f32,
            max_speed: hinge.limit.velocity as f32,
            link: Link::read(robot, &hinge.child.link),
        }
    }
}

impl Fixture {
    fn read(joint: &urdf_rs::Joint) -> Self {
        let [roll, pitch, yaw] = joint.origin.rpy.map(|angle| angle as f32);
        Self {
            name: joint.child.link.clone(),
            parent: joint.parent.link.clone(),
            pose: Isometry3::from_parts(
                vector(*joint.origin.xyz).into(),
                UnitQuaternion::from_euler_angles(roll, pitch, yaw),
            ),
        }
    }
}

fn offset(origin: &urdf_rs::Pose) -> Vector3<f32> {
    assert_eq!(*origin.rpy, [0.0; 3], "only fixed joints may be turned");
    vector(*origin.xyz)
}

fn vector(components: [f64; 3]) -> Vector3<f32> {
    Vector3::from(components).cast()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limb;

    #[test]
    fn the_parts_add_up_to_the_makers_mass() {
        assert!((Body::darwin().mass() - 2.925).abs() < 0.001);
    }

    #[test]
    fn each_limb_is_a_chain_from_the_torso_with_parents_first() {
        let limbs = Side::BOTH.map(|side| [Limb::Leg(side), Limb::Arm(side), Limb::Head]);
        for limb in limbs.as_flattened() {
            let mut parent = None;
            for &joint in limb.joints() {
                assert_eq!(Body::darwin().hinges[joint].parent, parent);
                assert!(parent < Some(joint));
                parent = Some(joint);
            }
        }
    }

    #[test]
    fn the_soles_are_the_undersides_of_the_feet() {
        let body = Body::darwin();
        for side in Side::BOTH {
            let corners = body.hinges[side.leg()[5]].link.bounds.corners();
            let lowest = corners.iter().map(|corner| corner.z).fold(0.0, f32::min);
            assert!((lowest - body.sole(side).z).abs() < 1e-6);
        }
    }

    #[test]
    fn the_optical_frame_looks_along_z_with_x_to_the_right() {
        let mut fixtures = Body::darwin().fixtures.iter();
        let optical = fixtures.find(|it| it.name == "camera_optical_frame");
        let pose = optical.unwrap().pose;
        assert!((pose * Vector3::z() - Vector3::x()).norm() < 1e-6);
        assert!((pose * Vector3::x() + Vector3::y()).norm() < 1e-6);
    }

    #[test]
    fn every_shape_has_a_colour_so_that_rviz_does_not_paint_it_red() {
        let robot = urdf_rs::read_from_string(URDF).unwrap();
        for visual in robot.links.iter().flat_map(|link| &link.visual) {
            let name = &visual.material.as_ref().unwrap().name;
            let mut materials = robot.materials.iter();
            assert!(materials.any(|it| it.name == *name && it.color.is_some()));
        }
    }
}
