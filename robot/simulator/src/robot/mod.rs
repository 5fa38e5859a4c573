//! One robot: its skeleton, and the devices on it.

mod battery;
mod falls;
mod foot;
mod imu;
mod pushes;
mod servo;
mod skeleton;

use std::time::Duration;

use darwin_body::{Body, Joint, Joints, Side};
use nalgebra::{Isometry3, Translation3, Vector2, Vector3};
use rapier3d_f64::prelude::PhysicsWorld;

use self::battery::Battery;
pub use self::battery::BatterySettings;
use self::falls::Falls;
pub use self::foot::FootReading;
use self::imu::Imu;
pub use self::imu::{ImuReading, ImuSettings};
pub use self::pushes::PushSettings;
use self::pushes::Pushes;
use self::servo::Servo;
pub use self::servo::{Command, ServoReading, ServoSettings};
use self::skeleton::Skeleton;
use crate::camera::Figure;
use crate::chance::Chance;
use crate::{Impacts, Motion, Placement, STEP, Score, Settings, Truth};

/// A step, in seconds.
const DT: f32 = STEP.as_secs_f32();

/// What a robot's sensors say.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Readings {
    /// The servos.
    pub servos: Joints<ServoReading>,
    /// The gyro and the accelerometer.
    pub imu: ImuReading,
    /// The left foot and the right.
    pub feet: [FootReading; 2],
    /// The supply, in volts.
    pub voltage: f32,
}

pub(crate) struct Robot {
    body: &'static Body,
    skeleton: Skeleton,
    pub(crate) servos: Joints<Servo>,
    pub(crate) pushes: Pushes,
    imu: Imu,
    battery: Battery,
    falls: Falls,
    impacts: Impacts,
    chance: Chance,
}

impl Robot {
    pub(crate) fn new(
        physics: &mut PhysicsWorld,
        body: &'static Body,
        settings: &Settings,
        mut chance: Chance,
    ) -> Self {
        Self {
            body,
            skeleton: Skeleton::new(physics, body, settings),
            servos: Joints::from_fn(|joint| Servo::new(&body.hinges[joint], &settings.servos)),
            pushes: Pushes::new(&settings.pushes, chance.fork()),
            imu: Imu::new(&settings.imu, chance.fork()),
            battery: Battery::new(&settings.battery),
            falls: Falls::default(),
            impacts: Impacts::default(),
            chance,
        }
    }

    pub(crate) fn place(
        &mut self,
        physics: &mut PhysicsWorld,
        at: &Placement,
        settings: &Settings,
    ) {
        let varied = at.varied(&settings.variation, &mut self.chance);
        (self.skeleton).place(physics, varied.torso(self.body), varied.angles());
        for (joint, &angle) in at.angles().iter() {
            self.servos[joint].hold(angle);
        }
        let torso = self.skeleton.motion(physics, None);
        self.imu.rest(&torso);
        self.falls.place(&torso);
        self.impacts = Impacts::default();
    }

    /// Sets the forces for the coming step.
    pub(crate) fn act(&mut self, physics: &mut PhysicsWorld, settings: &Settings) {
        let voltage = self.battery.voltage();
        let efforts = Joints::from_fn(|joint| self.servos[joint].effort(voltage, &settings.servos));
        self.skeleton.exert(physics, &efforts);
        (self.skeleton).push(physics, self.pushes.force(&settings.pushes));
    }

    /// Takes in the step that has been made.
    pub(crate) fn feel(&mut self, physics: &PhysicsWorld, settings: &Settings) {
        let (angles, speeds) = self.skeleton.joints(physics);
        let voltage = self.battery.voltage();
        let currents = Joint::ALL.map(|joint| {
            self.servos[joint].feel(angles[joint], speeds[joint], voltage, &settings.servos)
        });
        self.battery.drain(currents.iter().sum(), &settings.battery);

        let torso = self.skeleton.motion(physics, None);
        self.imu.feel(&torso.shifted(self.body.imu), &settings.imu);
        self.falls.watch(&torso);
        let force = |link| {
            self.skeleton
                .contacts(physics, link)
                .map(|it| it.force)
                .sum()
        };
        self.impacts = Impacts {
            torso: self.impacts.torso.max(force(None)),
            head: self.impacts.head.max(force(Some(Joint::HeadTilt))),
        };
    }

    pub(crate) fn readings(&self, physics: &PhysicsWorld, settings: &Settings) -> Readings {
        let (angles, speeds) = self.skeleton.joints(physics);
        Readings {
            servos: Joints::from_fn(|it| self.servos[it].reading(angles[it], speeds[it])),
            imu: self.imu.reading(&settings.imu),
            feet: Side::BOTH.map(|side| {
                let foot = Some(side.leg()[5]);
                let contacts = self.skeleton.contacts(physics, foot);
                FootReading::new(&self.body.link(foot).bounds, contacts)
            }),
            voltage: self.battery.voltage(),
        }
    }

    pub(crate) fn position(&self, physics: &PhysicsWorld) -> Vector2<f32> {
        self.skeleton.pose(physics, None).translation.vector.xy()
    }

    pub(crate) fn camera(&self, physics: &PhysicsWorld) -> Isometry3<f32> {
        self.skeleton.pose(physics, Some(Joint::HeadTilt)) * Translation3::from(self.body.camera)
    }

    pub(crate) fn figure(&self, physics: &PhysicsWorld) -> Figure {
        let links = Joints::from_fn(|joint| self.skeleton.pose(physics, Some(joint)));
        Figure::new(&self.skeleton.pose(physics, None), &links)
    }

    pub(crate) fn truth(
        &self,
        physics: &PhysicsWorld,
        time: Duration,
        ball: Motion,
        score: Score,
    ) -> Truth {
        let (angles, speeds) = self.skeleton.joints(physics);
        let torso = self.skeleton.motion(physics, None);
        let links = Joints::from_fn(|joint| self.skeleton.motion(physics, Some(joint)));
        let limbs = links.iter().map(|(joint, link)| (Some(joint), link));
        let moments = limbs.chain([(None, &torso)]).map(|(joint, motion)| {
            let link = self.body.link(joint);
            (motion.pose * link.centre_of_mass).coords * link.mass
        });
        Truth {
            time,
            centre_of_mass: moments.sum::<Vector3<f32>>() / self.body.mass(),
            camera: links[Joint::HeadTilt].shifted(self.body.camera),
            torso,
            links,
            angles,
            speeds,
            is_fallen: self.falls.is_fallen,
            falls: self.falls.count,
            impacts: self.impacts,
            ball,
            score,
        }
    }
}
