//! Stands in for the hardware: wheels that obey at once and never slip, and an exact laser.

mod room;

use crate::chassis::{Chassis, WheelAngles, WheelSpeeds};
use crate::motion::Pose;
use crate::scan::{LaserMount, Scan};
use nuclear_ros::config::{ConfigWords, Configuration};
use nuclear_ros::{Reactions, Reactor, Time, With};
use room::Room;
use std::time::Duration;

const STEP: Duration = Duration::from_millis(20);

/// Takes [`WheelSpeeds`], and emits [`WheelAngles`], [`Scan`]s and the [`LaserMount`].
#[derive(Default)]
pub struct Simulation {
    chassis: Configuration<Chassis>,
    room: Configuration<Room>,
    pose: Pose,
    left_angle: f64,
    right_angle: f64,
}

impl Reactor for Simulation {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::set_chassis)
            .configuration_of::<Chassis>();
        reactions.on(Self::set_room).configuration_of::<Room>();
        reactions.on(Self::roll).every(STEP);
        reactions.on(Self::scan).every(Scan::PERIOD);
    }
}

impl Simulation {
    fn set_chassis(&mut self, chassis: Configuration<Chassis>) -> LaserMount {
        self.chassis = chassis;
        LaserMount {
            ahead: self.chassis.laser_ahead,
        }
    }

    fn set_room(&mut self, room: Configuration<Room>) {
        self.room = room;
    }

    fn roll(&mut self, speeds: Option<With<WheelSpeeds>>, now: Time) -> WheelAngles {
        let speeds = speeds.as_deref().copied().unwrap_or_default();
        let seconds = STEP.as_secs_f64();
        self.pose = self.pose.after(self.chassis.velocity(speeds), seconds);
        self.left_angle += speeds.left * seconds;
        self.right_angle += speeds.right * seconds;
        WheelAngles {
            read_at: now,
            left: self.left_angle,
            right: self.right_angle,
        }
    }

    fn scan(&self, now: Time) -> Scan {
        let Pose { x, y, heading } = self.pose;
        let ahead = self.chassis.laser_ahead;
        let (x, y) = (x + ahead * heading.cos(), y + ahead * heading.sin());
        let ranges = Scan::bearings()
            .map(|bearing| {
                self.room.range(Pose {
                    x,
                    y,
                    heading: heading + bearing,
                })
            })
            .map(|range| {
                if range <= Scan::REACH {
                    range
                } else {
                    f64::INFINITY
                }
            })
            .collect();
        Scan {
            taken_at: now,
            ranges,
        }
    }
}
