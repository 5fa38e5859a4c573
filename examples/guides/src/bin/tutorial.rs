use nuclear_ros::config::{self, ConfigWords, Configuration};
use nuclear_ros::{Message, PowerPlant, Reactions, Reactor, RunError, Trigger, With};
use serde::{Deserialize, Serialize};
use std::time::Duration;

#[derive(Message)]
struct Voltage(f32);

#[derive(Message)]
struct Current(f32);

#[derive(Message)]
struct LowBattery;

struct Battery {
    volts: f32,
}

impl Reactor for Battery {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        let (fast, slow) = (Duration::from_millis(10), Duration::from_millis(500));
        reactions.on(Self::current).every(fast);
        reactions.on(Self::voltage).every(slow);
    }
}

impl Battery {
    fn current(&self) -> Current {
        Current(2.0)
    }

    fn voltage(&mut self) -> Voltage {
        self.volts = (self.volts - 0.2).max(10.6);
        Voltage(self.volts)
    }
}

#[derive(Default)]
struct Monitor {
    limits: Configuration<Limits>,
}

impl Reactor for Monitor {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::configure).configuration("monitor.yaml");
        reactions.on(Self::check);
        reactions.on(Self::warn);
    }
}

impl Monitor {
    fn configure(&mut self, limits: Configuration<Limits>) {
        println!("the limit is {:.1} V", limits.low_volts);
        self.limits = limits;
    }

    fn check(&self, voltage: Trigger<Voltage>, current: With<Current>) -> Option<LowBattery> {
        let at_rest = voltage.0 + current.0 * self.limits.ohms;
        println!("{at_rest:.1} V at rest");
        (at_rest < self.limits.low_volts).then_some(LowBattery)
    }

    fn warn(&self, _: Trigger<LowBattery>) {
        println!("the battery is low");
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Limits {
    #[serde(deserialize_with = "config::positive")]
    low_volts: f32,
    #[serde(deserialize_with = "config::non_negative")]
    ohms: f32,
}

fn main() -> Result<(), RunError> {
    tracing_subscriber::fmt().init();
    PowerPlant::builder()
        .install(Battery { volts: 11.8 })
        .install(Monitor::default())
        .run()
}

#[cfg(test)]
mod tests {
    use super::*;
    use nuclear_ros::Probe;

    #[test]
    fn sag_under_load_is_no_low_battery() {
        let limits = Configuration::new(Limits {
            low_volts: 11.0,
            ohms: 0.1,
        });
        let monitor = Monitor { limits };
        let check = |amps| monitor.check(Trigger::new(Voltage(10.5)), With::new(Current(amps)));
        assert!(check(10.0).is_none());
        assert!(check(1.0).is_some());
    }

    #[test]
    fn the_warning_comes_once_the_battery_has_drained() {
        let warnings = Probe::<LowBattery>::new();
        let mut plant = PowerPlant::builder()
            .install(Battery { volts: 11.8 })
            .install(Monitor::default())
            .install(warnings.clone())
            .stepped()
            .unwrap();

        plant.advance(Duration::from_secs(1));
        assert_eq!(warnings.take().len(), 0);
        plant.advance(Duration::from_secs(1));
        assert_eq!(warnings.take().len(), 2);
    }
}
