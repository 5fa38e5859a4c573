//! The servos against the MX-28's data sheet, and their heat and supply.

use darwin_body::Joint::{HeadPan, LeftShoulderPitch};
use darwin_body::{Body, STANCE};
use darwin_simulator::{Command, Placement, Posture, RobotId, World};

use crate::{assert_near, exact, in_the_air, seconds, world_with};

/// The torque with which the head starts to turn towards a goal `error` away, from how fast a
/// rotor that is far heavier than the head gathers speed.
fn starting_torque(error: f32, command: Command) -> f32 {
    let mut settings = exact();
    settings.servos.rotor_inertia = 1.0;
    let (mut world, robot) = world_with(&settings, Placement::new(Posture::Standing).raised(1.0));
    let angle = STANCE[HeadPan] + error;
    world.command(robot, HeadPan, Some(Command { angle, ..command }));
    world.advance(seconds(0.02));
    world.truth(robot).speeds[HeadPan] / 0.02
}

#[test]
fn the_torque_follows_the_error_and_the_gain_up_to_the_stall_torque() {
    let full = Command::to(0.0);
    let with_gain = |stiffness| Command { stiffness, ..full };
    let with_limit = |torque_limit| Command {
        torque_limit,
        ..full
    };
    assert_near(starting_torque(1.0, full), 2.5, 0.03);
    assert_near(starting_torque(-1.0, with_limit(0.4)), -1.0, 0.02);
    assert_near(starting_torque(0.1, full), 1.26, 0.02);
    assert_near(starting_torque(0.1, with_gain(0.25)), 0.315, 0.01);
    assert_near(starting_torque(0.1, with_gain(0.0)), 0.0, 0.001);
}

fn speed_of_the_head((mut world, robot): (World, RobotId), speed_limit: Option<f32>) -> f32 {
    let command = Command {
        speed_limit,
        ..Command::to(1.5)
    };
    world.command(robot, HeadPan, Some(command));
    world.advance(seconds(0.16));
    world.truth(robot).speeds[HeadPan]
}

#[test]
fn with_no_load_it_turns_at_the_rated_speed_for_its_supply_or_at_its_limit() {
    assert_near(speed_of_the_head(in_the_air(), None), 5.76, 0.03);
    assert_near(speed_of_the_head(in_the_air(), Some(1.0)), 1.0, 0.03);

    let mut at_11_1_volts = exact();
    at_11_1_volts.battery.charge = 0.2;
    let placement = Placement::new(Posture::Standing).raised(1.0);
    let slower = speed_of_the_head(world_with(&at_11_1_volts, placement), None);
    assert_near(slower, 5.24, 0.1);
}

#[test]
fn a_servo_that_is_stalled_on_its_end_stop_heats_up_and_drains_the_battery() {
    let mut settings = exact();
    settings.battery.capacity = 0.1;
    let run = |goal| {
        let (mut world, robot) = world_with(&settings, Placement::new(Posture::Standing));
        world.command(robot, HeadPan, Some(Command::to(goal)));
        world.advance(seconds(5.0));
        world.readings(robot)
    };
    let (stalled, idle) = (run(3.0), run(0.0));
    let servo = stalled.servos[HeadPan];
    let limit = Body::darwin().hinges[HeadPan].limits.end();
    assert_near(servo.angle, limit + settings.servos.end_stop_margin, 0.02);
    assert_eq!(servo.load, 1.0);
    // 12 V and 1.4 A, for the 4.7 s after it arrives.
    let heat = (servo.temperature - settings.servos.ambient) * settings.servos.heat_capacity;
    assert_near(heat, 79.0, 5.0);
    let other = stalled.servos[LeftShoulderPitch];
    assert_near(other.temperature, settings.servos.ambient, 0.05);
    assert!(stalled.voltage < idle.voltage - 0.03);
}
