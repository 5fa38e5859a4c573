//! Notices a stalled control loop and stale sensors, and their recovery.
//!
//! It counts bus cycles and not time, so a pause of the whole process is neither.

use std::fmt;

use darwin_body::{Joint, Side};
use nuclear_ros::config;
use serde::{Deserialize, Serialize};

use crate::platform::{CYCLE, Goal, Readings, ServoGoals};

/// The values of safety.yaml, which explains each.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Patience {
    #[serde(deserialize_with = "config::positive")]
    stale_after: f32,
    #[serde(deserialize_with = "config::positive")]
    stalled_after: f32,
    #[serde(deserialize_with = "config::positive")]
    idle_after: f32,
    #[serde(deserialize_with = "config::positive")]
    resume_after: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trouble {
    StaleSensors,
    Stall,
}

impl fmt::Display for Trouble {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::StaleSensors => "the sensors are stale",
            Self::Stall => "the control loop has stalled, and sends the legs no goals",
        })
    }
}

/// A number of bus cycles.
#[derive(Clone, Copy, Debug, Default)]
struct Cycles(u32);

impl Cycles {
    /// Counts one more, or starts again.
    fn count_while(&mut self, holds: bool) {
        self.0 = if holds { self.0.saturating_add(1) } else { 0 };
    }

    fn exceed(self, seconds: f32) -> bool {
        (CYCLE * self.0).as_secs_f32() > seconds
    }
}

#[derive(Debug, Default)]
pub(super) struct Watch {
    pub(super) patience: Patience,
    /// `None` until the bus has started.
    unread: Option<Cycles>,
    unsteered: Cycles,
    legs_driven: bool,
    /// Since the workers last finished something. `None` until they have.
    workers_quiet: Option<Cycles>,
    well: Cycles,
}

impl Watch {
    pub(super) fn note_goals(&mut self, goals: &ServoGoals) {
        self.note_workers();
        let legs = Side::BOTH.into_iter().flat_map(Side::leg);
        let mut goals = legs.filter_map(|&joint| goals.0[joint]).peekable();
        if goals.peek().is_some() && goals.clone().all(Goal::is_finite) {
            self.unsteered = Cycles(0);
            self.legs_driven = goals.any(|goal| goal != Goal::Relax);
        }
    }

    /// Notes that the default workers keep up with the bus.
    pub(super) fn note_workers(&mut self) {
        self.workers_quiet = Some(Cycles(0));
    }

    /// Takes in one cycle. `active` says whether the servos follow goals.
    pub(super) fn note_cycle(&mut self, readings: &Readings, active: bool) {
        // One dead servo, or one dead leg, is reported and no more.
        let read = readings.joints.0.iter().flatten().count();
        let fresh = readings.imu.is_some() && 2 * read > Joint::ALL.len();
        if fresh || self.unread.is_some() {
            self.unread.get_or_insert_default().count_while(!fresh);
        }
        self.unsteered.count_while(active && self.unread.is_some());
        self.legs_driven &= active;
        if let Some(quiet) = &mut self.workers_quiet {
            quiet.count_while(true);
        }
        let within = |cycles: Option<Cycles>, limit| cycles.is_some_and(|it| !it.exceed(limit));
        self.well.count_while(
            within(self.unread, self.patience.stale_after)
                && within(self.workers_quiet, self.patience.stalled_after)
                && !active,
        );
    }

    pub(super) fn trouble(&self) -> Option<Trouble> {
        let allowed = match self.legs_driven {
            true => self.patience.stalled_after,
            false => self.patience.idle_after,
        };
        if self.unread?.exceed(self.patience.stale_after) {
            return Some(Trouble::StaleSensors);
        }
        self.unsteered.exceed(allowed).then_some(Trouble::Stall)
    }

    /// Whether the sensors and the workers have been well for long enough, while parked.
    pub(super) fn has_recovered(&self) -> bool {
        self.well.exceed(self.patience.resume_after)
    }
}
