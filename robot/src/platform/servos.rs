//! The servos in the robot's units, and who has them. It needs no plant, so the guardian uses it too.

use std::time::Duration;

use darwin_body::{Joint, Joints};
use darwin_bus::{Command, Driver, Link, Port, Snapshot};
use nalgebra::Vector3;
use nuclear_ros::Time;

use super::calibration::Calibration;
use super::sitting::Sitting;
use super::smoothed::Smoothed;
use super::{BusSettings, CYCLE, Drive, Goal, Readings};

/// Past this tilt the robot is lying, or soon will be.
const MOST_TILT: f32 = 60f32.to_radians();
/// After a pause, sitting goes on from where it was and does not leap ahead.
const LONGEST_STEP: Duration = CYCLE.saturating_mul(5);

pub(crate) struct Servos {
    driver: Driver<Box<dyn Port>>,
    calibration: Calibration,
    /// Present from a park until its resume.
    sitting: Option<Sitting>,
    resume_wanted: bool,
    read_at: Time,
    /// The specific force, which on average points up. The bus cannot count on sensing for that.
    up: [Smoothed<25>; 3],
}

impl Servos {
    pub(crate) fn new(port: Box<dyn Port>, settings: &BusSettings) -> Self {
        let mut servos = Self {
            driver: Driver::new(port),
            calibration: Calibration::new(settings),
            sitting: None,
            resume_wanted: false,
            read_at: Time::ZERO,
            up: Default::default(),
        };
        servos.configure(settings);
        servos
    }

    pub(super) fn configure(&mut self, settings: &BusSettings) {
        self.calibration = Calibration::new(settings);
        (self.driver).set_margin(Duration::from_secs_f32(settings.reply_margin));
    }

    pub(crate) fn drive(&self) -> Drive {
        match &self.sitting {
            None => Drive::Active,
            Some(sitting) if sitting.is_done() => Drive::Parked,
            Some(_) => Drive::Parking,
        }
    }

    pub(super) fn driver(&self) -> &Driver<Box<dyn Port>> {
        &self.driver
    }

    pub(crate) fn park(&mut self) {
        self.resume_wanted = false;
        self.sitting.get_or_insert_default();
    }

    pub(super) fn resume(&mut self) {
        self.resume_wanted = self.sitting.is_some();
    }

    /// Reads everything, and takes the next step of sitting down.
    pub(crate) fn cycle(&mut self, now: Time) -> (Readings, Snapshot) {
        let step = LONGEST_STEP.min(now - std::mem::replace(&mut self.read_at, now));
        let was_starting = *self.driver.link() == Link::Starting;
        let snapshot = self.driver.read(now - Time::ZERO);
        let readings = self.calibration.readings(now, &snapshot);
        if let Some(imu) = &readings.imu {
            for (mean, &force) in self.up.iter_mut().zip(&imu.specific_force) {
                mean.add(force);
            }
        }
        match self.driver.link() {
            // The servos now hold wherever they are, whatever they were last told.
            Link::Up if was_starting => {
                self.sitting = self.sitting.take().and(Some(Sitting::default()));
            }
            Link::Up | Link::Unanswered => self.sit(step, &readings),
            Link::Starting | Link::Lost(_) => {}
        }
        (readings, snapshot)
    }

    /// Notes a goal for the next [`write`](Self::write), unless the robot is parked or the goal
    /// is not a number.
    pub(super) fn follow(&mut self, joint: Joint, goal: Goal) {
        if self.sitting.is_none() {
            self.command(joint, goal);
        }
    }

    pub(super) fn write(&mut self) {
        self.driver.write();
    }

    fn sit(&mut self, step: Duration, readings: &Readings) {
        if self.drive() == Drive::Parked && std::mem::take(&mut self.resume_wanted) {
            self.sitting = None;
        }
        let Some(sitting) = self.sitting.as_mut().filter(|sitting| !sitting.is_done()) else {
            return;
        };
        // A loaded joint sags below its goal, and would sag again if it started from its reading.
        let angles = Joints::from_fn(|joint| match self.driver.commanded(joint.id()) {
            Some(Command::Reach { goal, .. }) => Some(self.calibration.angle(joint, goal)),
            Some(Command::Relax) | None => readings.joints[joint].map(|reading| reading.angle),
        });
        let upright = Vector3::from(self.up.map(Smoothed::mean)).angle(&Vector3::z()) < MOST_TILT;
        let angular_rate = readings.imu.unwrap_or_default().angular_rate;
        for (joint, goal) in sitting.advance(step, &angles, upright, angular_rate).iter() {
            if let Some(goal) = *goal {
                self.command(joint, goal);
            }
        }
        self.write();
    }

    fn command(&mut self, joint: Joint, goal: Goal) {
        if let Some(command) = self.calibration.command(joint, goal) {
            self.driver.command(joint.id(), command);
        }
    }
}
