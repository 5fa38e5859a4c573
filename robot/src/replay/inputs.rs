//! All that reaches the modules from outside, beside the node's imports.
//!
//! Recordings outlive releases. To change one of these types in a way that old files would not
//! survive, raise its codec's version and give its track a migration.

use darwin_body::Joints;
use nuclear_ros::record::{self, Player, Recorder, Track};
use nuclear_ros::{Message, Priority, Time};
use serde::{Deserialize, Serialize};

use super::bus::RecordedDrive;
use crate::game::packet::Ruling;
use crate::platform::{Buttons, Drive, FootLoad, Imu, JointReading, Readings};
use crate::ros::{self, FramePrefix};
use crate::team::{Duty, TeamBall};

/// A run that is not `live` has no referee and no team-mates.
pub(crate) fn record_inputs(recorder: Recorder, prefix: &FramePrefix, live: bool) -> Recorder {
    let recorder = (recorder.track(readings()).message::<Drive>()).track(ros::frame_track(prefix));
    match live {
        true => (recorder.message::<Ruling>().message::<Duty>()).message::<TeamBall>(),
        false => recorder,
    }
}

/// Each has the priority of the reaction that first emitted it.
pub(crate) fn play_inputs(player: Player) -> Player {
    let drive = Track::stored_as(|it: &RecordedDrive| it.0, |it| Ok(RecordedDrive(it)));
    player
        .track(readings().priority(Priority::High))
        .track(drive.priority(Priority::High).latched())
        .track(ros::frame_track(&FramePrefix::default()).priority(Priority::Low))
        .track(Track::<Ruling>::new().latched())
        .track(Track::<Duty>::new().latched())
        .message::<TeamBall>()
}

fn readings() -> Track<Readings> {
    Track::stored_as(StoredReadings::of, |stored| Ok(stored.restore()))
}

/// It comes 125 times a second, so each servo's values go without their names.
#[derive(Message, Serialize, Deserialize)]
#[message(name = "Readings", codec = record::msgpack())]
struct StoredReadings {
    read_at: Time,
    /// Angle, speed, load and temperature.
    joints: [Option<[f32; 4]>; 20],
    /// Angular rate and specific force.
    imu: Option<[[f32; 3]; 2]>,
    /// Force and centre.
    feet: [Option<(f32, Option<[f32; 2]>)>; 2],
    /// MODE and START.
    buttons: Option<[bool; 2]>,
    battery: Option<f32>,
}

impl StoredReadings {
    fn of(readings: &Readings) -> Self {
        // Taken apart, so that a new field cannot be forgotten here.
        let Readings {
            read_at,
            joints,
            imu,
            feet,
            buttons,
            battery,
        } = *readings;
        let joint = |it: JointReading| [it.angle, it.speed, it.load, it.temperature];
        Self {
            read_at,
            joints: joints.0.map(|it| it.map(joint)),
            imu: imu.map(|it| [it.angular_rate.into(), it.specific_force.into()]),
            feet: feet.map(|foot| foot.map(|it| (it.force, it.centre.map(Into::into)))),
            buttons: buttons.map(|it| [it.mode, it.start]),
            battery,
        }
    }

    fn restore(self) -> Readings {
        let joint = |[angle, speed, load, temperature]: [f32; 4]| JointReading {
            angle,
            speed,
            load,
            temperature,
        };
        let foot = |(force, centre): (f32, Option<[f32; 2]>)| FootLoad {
            force,
            centre: centre.map(Into::into),
        };
        Readings {
            read_at: self.read_at,
            joints: Joints(self.joints.map(|it| it.map(joint))),
            imu: self.imu.map(|[rate, force]| Imu {
                angular_rate: rate.into(),
                specific_force: force.into(),
            }),
            feet: self.feet.map(|it| it.map(foot)),
            buttons: self.buttons.map(|[mode, start]| Buttons { mode, start }),
            battery: self.battery,
        }
    }
}
