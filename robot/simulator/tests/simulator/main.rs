//! The simulator, checked against physics and the makers' figures.

mod bus;
mod camera;
mod field;
mod mechanics;
mod sensors;
mod servos;

use std::time::Duration;

use darwin_simulator::{Placement, Posture, RobotId, Settings, Variation, World};

/// No variation, and a steady 12 V.
fn exact() -> Settings {
    let mut settings = Settings::default();
    settings.variation = Variation::NONE;
    settings.battery.capacity = 1e6;
    settings.battery.charge = 0.76;
    settings.battery.resistance = 0.0;
    settings
}

fn world_with(settings: &Settings, placement: Placement) -> (World, RobotId) {
    let mut world = World::new(settings, 0);
    let robot = world.add_robot(&placement);
    (world, robot)
}

fn placed(posture: Posture) -> (World, RobotId) {
    world_with(&exact(), Placement::new(posture))
}

/// High enough to fall for four seconds.
fn in_the_air() -> (World, RobotId) {
    world_with(&exact(), Placement::new(Posture::Standing).raised(100.0))
}

fn seconds(seconds: f32) -> Duration {
    Duration::from_millis((seconds * 1000.0).round() as u64)
}

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!(
        (found - expected).abs() <= tolerance,
        "expected {expected} ± {tolerance}, found {found}"
    );
}
