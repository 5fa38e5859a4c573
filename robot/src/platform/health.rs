//! What is wrong with the hardware.

use darwin_body::{Joint, Joints};
use darwin_bus::packet::Alarms;
use darwin_bus::{Link, Snapshot, servo};
use nuclear_ros::Message;

use super::settings::Thresholds;
use super::smoothed::Smoothed;

// How far back past its threshold a value must go, so that one on the edge is reported once.
const HEAT_HYSTERESIS: f32 = 5.0;
const LOAD_HYSTERESIS: f32 = 0.1;
const VOLTAGE_HYSTERESIS: f32 = 0.3;

/// The state of the hardware. The platform emits it, and logs it, on each change.
#[derive(Clone, Debug, PartialEq, Eq, Message)]
#[non_exhaustive]
pub struct Health {
    /// The line to the CM-730.
    pub link: Link,
    /// The servos that have stopped answering.
    pub silent: Joints<bool>,
    /// The servos that are past the threshold of heat, or raise that alarm.
    pub hot: Joints<bool>,
    /// The servos that are past the threshold of load, or raise that alarm.
    pub overloaded: Joints<bool>,
    /// Whether the battery is below its threshold.
    pub low_battery: bool,
}

impl Default for Health {
    fn default() -> Self {
        Self {
            link: Link::Starting,
            silent: Joints::default(),
            hot: Joints::default(),
            overloaded: Joints::default(),
            low_battery: false,
        }
    }
}

impl Health {
    fn log_changes(&self, before: &Self) {
        match &self.link {
            link if *link == before.link => {}
            Link::Up => tracing::info!("the servo bus is up"),
            link => tracing::warn!("the servo bus is {link}"),
        }
        for (state, now, before) in [
            ("silent", &self.silent, &before.silent),
            ("hot", &self.hot, &before.hot),
            ("overloaded", &self.overloaded, &before.overloaded),
        ] {
            for joint in Joint::ALL {
                match (before[joint], now[joint]) {
                    (false, true) => tracing::warn!("{joint} (id {}) is {state}", joint.id()),
                    (true, false) => tracing::info!("{joint} is no longer {state}"),
                    _ => {}
                }
            }
        }
        match (before.low_battery, self.low_battery) {
            (false, true) => tracing::warn!("the battery is low"),
            (true, false) => tracing::info!("the battery is no longer low"),
            _ => {}
        }
    }
}

/// Over about a second.
type Trend = Smoothed<125>;

#[derive(Debug, Default)]
pub(super) struct Monitor {
    health: Health,
    temperatures: Joints<Trend>,
    loads: Joints<Trend>,
    voltage: Trend,
}

impl Monitor {
    /// Takes in one cycle, and gives the health if that has changed.
    pub(super) fn update(
        &mut self,
        snapshot: &Snapshot,
        link: &Link,
        silent: impl Iterator<Item = u8>,
        thresholds: &Thresholds,
    ) -> Option<Health> {
        let mut health = self.health.clone();
        health.link.clone_from(link);
        if *link == Link::Up {
            health.silent = Joints::default();
            for joint in silent.filter_map(Joint::from_id) {
                health.silent[joint] = true;
            }
        }
        let slack = |raised: bool, hysteresis: f32| f32::from(raised) * hysteresis;
        for (joint, servo) in Joint::ALL.into_iter().zip(&snapshot.servos) {
            let Some(servo) = servo else { continue };
            let temperature = self.temperatures[joint].add(servo.temperature.into());
            health.hot[joint] = servo.alarms.any_of(Alarms::OVERHEATING)
                || temperature >= thresholds.hot - slack(health.hot[joint], HEAT_HYSTERESIS);
            let load = f32::from(servo.load.unsigned_abs()) / f32::from(servo::FULL_OUTPUT);
            health.overloaded[joint] = self.loads[joint].add(load)
                > thresholds.overload - slack(health.overloaded[joint], LOAD_HYSTERESIS)
                || servo.alarms.any_of(Alarms::OVERLOAD);
        }
        if let Some(board) = &snapshot.board {
            health.low_battery = self.voltage.add(f32::from(board.voltage) / 10.0)
                < thresholds.low_battery + slack(health.low_battery, VOLTAGE_HYSTERESIS);
        }
        (health != self.health).then(|| {
            health.log_changes(&self.health);
            self.health.clone_from(&health);
            health
        })
    }
}
