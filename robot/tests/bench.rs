//! A stepped plant on an emulated bus with no physics: each servo is simply where it was sent.

use std::sync::{Arc, Mutex, MutexGuard};

use darwin::platform::{CYCLE, Drive, Goal, Line, Readings, ServoGoals};
use darwin_body::{Joint, Joints, Mounting, STANCE};
use darwin_bus::emulator::Emulator;
use darwin_bus::servo;
use nuclear_ros::config::{Layers, Settings};
use nuclear_ros::{Builder, Emit, PowerPlant, Probe, SteppedPlant};

pub(crate) struct Bench {
    pub(crate) plant: SteppedPlant,
    /// What the servos sense.
    pub(crate) servos: Joints<servo::Reading>,
    /// The share of a change of goal by which each servo moves: 0 is stuck, and −1 reversed.
    pub(crate) response: Joints<f32>,
    pub(crate) goals: Emit<ServoGoals>,
    emulator: Arc<Mutex<Emulator>>,
    readings: Probe<Readings>,
    drives: Probe<Drive>,
}

/// The servos start in the stance.
fn start_count(joint: Joint) -> u16 {
    Mounting::NOMINAL.count(joint, STANCE[joint])
}

pub(crate) fn stance() -> ServoGoals {
    ServoGoals(Joints::from_fn(|joint| Some(Goal::at(STANCE[joint]))))
}

impl Bench {
    pub(crate) fn new(install: impl FnOnce(Builder, Line) -> Builder) -> Self {
        let emulator = Arc::new(Mutex::new(Emulator::new().with_feet()));
        let (readings, drives) = (Probe::new(), Probe::new());
        let plant = PowerPlant::builder().provide(Layers::empty());
        let plant = install(plant, Line::over(emulator.clone()))
            .install(readings.clone())
            .install(drives.clone());
        Self {
            goals: plant.emitter(),
            plant: plant.stepped().unwrap_or_else(|error| panic!("{error}")),
            servos: Joints::from_fn(|joint| servo::Reading {
                position: start_count(joint),
                ..Default::default()
            }),
            response: Joints([1.0; 20]),
            emulator,
            readings,
            drives,
        }
    }

    pub(crate) fn bus(&self) -> MutexGuard<'_, Emulator> {
        self.emulator.lock().unwrap()
    }

    pub(crate) fn set(&self, name: &str, yaml: &str) -> Result<(), String> {
        let values = [(name, yaml.parse().unwrap())];
        let settings = Settings::of(self.plant.handle());
        settings
            .set("the test", values)
            .map_err(|it| it.to_string())
    }

    pub(crate) fn cycle(&mut self) {
        let mut bus = self.emulator.lock().unwrap();
        bus.advance(CYCLE);
        for joint in Joint::ALL {
            let drive = bus.drive(joint.id());
            if drive.torque_on {
                let start = f32::from(start_count(joint));
                let travel = self.response[joint] * (f32::from(drive.goal) - start);
                self.servos[joint].position = (start + travel) as u16;
            }
            bus.sense_servo(joint.id(), self.servos[joint]);
        }
        drop(bus);
        self.plant.advance(CYCLE);
    }

    pub(crate) fn run(&mut self, seconds: f32) {
        self.run_with(seconds, |_| {});
    }

    /// Calls `each` after every cycle.
    pub(crate) fn run_with(&mut self, seconds: f32, mut each: impl FnMut(&mut Self)) {
        for _ in 0..(seconds / CYCLE.as_secs_f32()).round() as usize {
            self.cycle();
            each(self);
        }
    }

    /// Those since the last call.
    pub(crate) fn readings(&self) -> Vec<Arc<Readings>> {
        self.readings.take()
    }

    /// The changes since the last call.
    pub(crate) fn drives(&self) -> Vec<Drive> {
        self.drives.take().iter().map(|drive| **drive).collect()
    }

    pub(crate) fn angle(&self, joint: Joint) -> f32 {
        Mounting::NOMINAL.angle(joint, self.servos[joint].position)
    }

    #[track_caller]
    pub(crate) fn assert_relaxed_in(&self, pose: &Joints<f32>) {
        for joint in Joint::ALL {
            assert!(!self.bus().drive(joint.id()).torque_on, "{joint} is driven");
            let angle = self.angle(joint);
            assert!((angle - pose[joint]).abs() < 0.002, "{joint} is at {angle}");
        }
    }
}
