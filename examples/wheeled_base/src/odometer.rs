//! Works out where the base is from its wheels.

use crate::chassis::{Chassis, WheelAngles, WheelSpeeds};
use crate::motion::{Pose, Velocity};
use nuclear_ros::config::{ConfigWords, Configuration};
use nuclear_ros::{Last, Message, Reactions, Reactor, Time, Trigger};

/// The base's motion, as its wheels tell it.
#[derive(Message, Debug)]
pub struct Odometry {
    /// When the wheels were read.
    pub read_at: Time,
    /// The sum of all steps so far.
    pub pose: Pose,
    /// Over the last step.
    pub velocity: Velocity,
}

/// Emits [`Odometry`] for each [`WheelAngles`].
#[derive(Default)]
pub struct Odometer {
    chassis: Configuration<Chassis>,
    pose: Pose,
}

impl Reactor for Odometer {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::set_chassis)
            .configuration_of::<Chassis>();
        reactions.on(Self::step);
    }
}

impl Odometer {
    fn set_chassis(&mut self, chassis: Configuration<Chassis>) {
        self.chassis = chassis;
    }

    fn step(&mut self, readings: Last<2, Trigger<WheelAngles>>) -> Option<Odometry> {
        let [before, now] = &readings[..] else {
            return None;
        };
        let seconds = (now.read_at - before.read_at).as_secs_f64();
        // Simulated time can stand still between two readings.
        if seconds == 0.0 {
            return None;
        }
        let velocity = self.chassis.velocity(WheelSpeeds {
            left: (now.left - before.left) / seconds,
            right: (now.right - before.right) / seconds,
        });
        self.pose = self.pose.after(velocity, seconds);
        Some(Odometry {
            read_at: now.read_at,
            pose: self.pose,
            velocity,
        })
    }
}
