//! The joints' angles, across failed reads.

use std::time::Duration;

use darwin_body::{Joint, Joints, STANCE, Side};
use nuclear_ros::Time;

use super::Freshness;
use crate::platform::Readings;

/// How long after the first servo's answer the others are waited for.
const PATIENCE: Duration = Duration::from_millis(500);

/// The latest that is known of each joint.
pub(super) struct JointTracker {
    pub(super) angles: Joints<f32>,
    pub(super) speeds: Joints<f32>,
    pub(super) freshness: Joints<Freshness>,
    roll_call: RollCall,
}

#[derive(Clone, Copy, PartialEq)]
enum RollCall {
    Unanswered,
    Until(Time),
    Over,
}

impl Default for JointTracker {
    fn default() -> Self {
        Self {
            angles: STANCE,
            speeds: Joints::default(),
            freshness: Joints([Freshness::Unknown; 20]),
            roll_call: RollCall::Unanswered,
        }
    }
}

impl JointTracker {
    pub(super) fn update(&mut self, readings: &Readings) {
        for (joint, reading) in readings.joints.iter() {
            self.speeds[joint] = reading.map_or(0.0, |reading| reading.speed);
            if let Some(reading) = reading {
                self.angles[joint] = reading.angle;
                self.freshness[joint] = Freshness::Read;
            } else if self.freshness[joint] == Freshness::Read {
                self.freshness[joint] = Freshness::Held;
            }
        }
        match self.roll_call {
            RollCall::Unanswered if self.freshness.0.contains(&Freshness::Read) => {
                self.roll_call = RollCall::Until(readings.read_at + PATIENCE);
            }
            RollCall::Until(deadline) if readings.read_at >= deadline => {
                self.roll_call = RollCall::Over;
                self.report_unknown();
            }
            _ => {}
        }
    }

    /// Whether enough is known to move. The robot can do without an arm, but not a leg or the head.
    pub(super) fn suffices(&self) -> bool {
        self.unknown()
            .all(|joint| self.roll_call == RollCall::Over && is_in_arm(joint))
    }

    fn unknown(&self) -> impl Iterator<Item = Joint> {
        (Joint::ALL.into_iter()).filter(|&joint| self.freshness[joint] == Freshness::Unknown)
    }

    fn report_unknown(&self) {
        for joint in self.unknown() {
            match is_in_arm(joint) {
                true => tracing::warn!("{joint} has never been read: going on without it"),
                false => tracing::error!(
                    "{joint} has never been read, and the robot cannot move without it: check the cable of servo {}",
                    joint.id()
                ),
            }
        }
    }
}

fn is_in_arm(joint: Joint) -> bool {
    Side::BOTH.iter().any(|side| side.arm().contains(&joint))
}
