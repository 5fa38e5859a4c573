//! The platform's reactors, on an emulated bus.

use std::time::Duration;

use darwin::platform::{
    Debouncer, Drive::*, Goal, Health, Park, Pressed, Resume, SITTING, ServoBus, ServoGoals,
};
use darwin_body::Joint::{self, *};
use darwin_body::{Body, Limb, Mounting, STANCE, Side};
use darwin_bus::emulator::Fault;
use darwin_bus::packet::Alarms;
use darwin_bus::{BYTE_TIME, Link, board, foot};
use nalgebra::{Vector2, Vector3};
use nuclear_ros::{Emit, Probe};

use crate::bench::{Bench, stance};

struct Ends {
    park: Emit<Park>,
    resume: Emit<Resume>,
    health: Probe<Health>,
    pressed: Probe<Pressed>,
}

fn started() -> (Bench, Ends) {
    let mut ends = None;
    let mut bench = Bench::new(|plant, line| {
        let ends = ends.insert(Ends {
            park: plant.emitter(),
            resume: plant.emitter(),
            health: Probe::new(),
            pressed: Probe::new(),
        });
        (plant
            .install(ServoBus::new(line))
            .install(Debouncer::default()))
        .install(ends.health.clone())
        .install(ends.pressed.clone())
    });
    bench.run(0.48);
    assert_eq!((bench.readings().len(), bench.drives()), (60, vec![Active]));
    let ends = ends.unwrap();
    let links: Vec<_> = ends
        .health
        .take()
        .iter()
        .map(|it| it.link.clone())
        .collect();
    assert_eq!(links, [Link::Up]);
    (bench, ends)
}

fn goals(joints: &[Joint], goal: Goal) -> ServoGoals {
    let mut goals = ServoGoals::default();
    for &joint in joints {
        goals.0[joint] = Some(goal);
    }
    goals
}

#[test]
fn counts_become_si_units_along_the_torsos_axes() {
    let (mut bench, _) = started();
    let knee = &mut bench.servos[LeftKnee];
    (knee.speed, knee.load, knee.temperature) = (100, -1023, 44);
    bench.bus().sense_board(board::Reading {
        gyro: [513, 514, 515],
        accelerometer: [512 + 64, 512 + 128, 512 - 32],
        voltage: 111,
        ..Default::default()
    });
    for id in foot::IDS {
        let (cells, centre) = ([1000, 2000, 3000, 4000], Some([254, 127]));
        bench.bus().sense_foot(id, foot::Reading { cells, centre });
    }
    bench.cycle();

    let readings = bench.readings().remove(0);
    let knee = readings.joints[LeftKnee].unwrap();
    assert!((knee.angle.to_degrees() - 53.17).abs() < 0.01);
    assert!((knee.speed + 1.194).abs() < 0.001);
    assert_eq!((knee.load, knee.temperature), (1.0, 44.0));
    let imu = readings.imu.unwrap();
    let rate = Vector3::new(-1.0, -2.0, 3.0) * 3.584f32.to_radians();
    assert!((imu.angular_rate - rate).norm() < 1e-6);
    assert!((imu.specific_force - Vector3::new(1.0, -0.5, -0.25) * 9.81).norm() < 1e-5);
    assert_eq!(readings.battery, Some(11.1));
    let feet = readings
        .feet
        .map(|foot| foot.map(|it| (it.force, it.centre)));
    assert_eq!(
        feet,
        [1.0, -1.0].map(|y| Some((10.0, Some(Vector2::new(0.0, y)))))
    );
}

#[test]
fn a_failed_read_is_no_reading() {
    let (mut bench, _) = started();
    bench.bus().spoil_reply(LeftKnee.id(), Fault::Corrupt);
    bench.cycle();
    let readings = bench.readings().remove(0);
    let missing = Joint::ALL
        .into_iter()
        .filter(|&it| readings.joints[it].is_none());
    assert_eq!(missing.collect::<Vec<_>>(), [LeftKnee]);
}

#[test]
fn the_doubtful_figures_are_settings() {
    let (mut bench, _) = started();
    bench.set("servo_bus.gyro_scale", "1").unwrap();
    bench.set("servo_bus.head_tilt_zero", "33").unwrap();
    bench.set("servo_bus.offsets.head_pan", "4.5").unwrap();
    let gyro = [512, 512, 522];
    bench.bus().sense_board(board::Reading {
        gyro,
        ..Default::default()
    });
    bench.cycle();
    let readings = bench.readings().remove(0);
    let change = |joint| (readings.joints[joint].unwrap().angle - STANCE[joint]).to_degrees();
    assert!((change(HeadTilt) + 7.0).abs() < 1e-3 && (change(HeadPan) - 4.5).abs() < 1e-3);
    assert!((readings.imu.unwrap().angular_rate.z.to_degrees() - 10.0).abs() < 1e-3);

    bench.goals.send(goals(&[HeadPan], Goal::at(0.0)));
    bench.plant.settle();
    assert_eq!(bench.bus().drive(HeadPan.id()).goal, 2048 - 51);

    let refusal = bench.set("servo_bus.offsets.left_knee", "200").unwrap_err();
    assert!(
        refusal.contains("offsets.left_knee must be within 45"),
        "{refusal}"
    );
}

#[test]
fn goals_that_come_together_go_out_at_once_in_one_packet_and_only_if_new() {
    let (mut bench, _) = started();
    let mut bytes_for = |angle| {
        let before = bench.bus().line_time();
        for side in Side::BOTH {
            bench
                .goals
                .send(goals(Limb::Leg(side).joints(), Goal::at(angle)));
        }
        bench.plant.settle();
        let bus = bench.bus();
        assert_eq!(
            bus.drive(RightKnee.id()).goal,
            Mounting::NOMINAL.count(RightKnee, angle)
        );
        bus.line_time() - before
    };
    bytes_for(0.1);
    assert_eq!(bytes_for(0.2), BYTE_TIME * (8 + 12 * 3));
    assert_eq!(bytes_for(0.2), Duration::ZERO);
}

#[test]
fn goals_are_clamped_to_the_limits_and_what_is_not_a_number_is_refused() {
    let (mut bench, _) = started();
    let reach = |angle, stiffness| Goal::Reach { angle, stiffness };
    bench.goals.send(goals(&Joint::ALL, reach(100.0, 0.25)));
    for (angle, stiffness) in [(f32::NAN, 1.0), (f32::NEG_INFINITY, 1.0), (0.0, f32::NAN)] {
        bench
            .goals
            .send(goals(&Joint::ALL, reach(angle, stiffness)));
    }
    bench.cycle();
    bench.cycle();
    for joint in Joint::ALL {
        let limit = *Body::darwin().hinges[joint].limits.end();
        assert!((bench.angle(joint) - limit).abs() < 0.002, "{joint}");
        assert_eq!(bench.bus().drive(joint.id()).p_gain, 8);
    }
}

#[test]
fn each_ailment_is_reported_once_and_so_is_its_end() {
    type Ailment = (fn(&mut Bench, bool), fn(&Health) -> bool);
    let ailments: [Ailment; 5] = [
        (
            |bench, ill| bench.servos[LeftKnee].temperature = if ill { 75 } else { 40 },
            |health| health.hot[LeftKnee],
        ),
        (
            |bench, ill| bench.servos[LeftKnee].load = if ill { -1000 } else { 100 },
            |health| health.overloaded[LeftKnee],
        ),
        (
            |bench, ill| bench.servos[HeadPan].alarms = Alarms(u8::from(ill) << 5),
            |health| health.overloaded[HeadPan],
        ),
        (
            |bench, ill| bench.bus().set_dead(LeftElbow.id(), ill),
            |health| health.silent[LeftElbow],
        ),
        (
            |bench, ill| {
                let voltage = if ill { 100 } else { 120 };
                bench.bus().sense_board(board::Reading {
                    voltage,
                    ..Default::default()
                });
            },
            |health| health.low_battery,
        ),
    ];
    let (mut bench, ends) = started();
    for (index, (afflict, is_reported)) in ailments.into_iter().enumerate() {
        for ill in [true, false] {
            afflict(&mut bench, ill);
            bench.run(3.0);
            let reports: Vec<_> = ends
                .health
                .take()
                .iter()
                .map(|it| is_reported(it))
                .collect();
            assert_eq!(reports, [ill], "ailment {index}");
        }
    }
}

#[test]
fn a_bouncing_button_is_one_press() {
    let (mut bench, ends) = started();
    let mut presses = |contacts: &str| {
        for contact in contacts.chars() {
            let (mode, start) = (contact == 'M', contact == 'S');
            bench.bus().sense_board(board::Reading {
                mode,
                start,
                ..Default::default()
            });
            bench.cycle();
        }
        ends.pressed
            .take()
            .iter()
            .map(|it| **it)
            .collect::<Vec<_>>()
    };
    assert_eq!(presses("S.SS.SSSS.M......"), []);
    assert_eq!(presses("S.SSSSSSS..SSSSSSS.S....."), [Pressed::Start]);
    assert_eq!(presses("SSSSSMMMMM"), [Pressed::Start, Pressed::Mode]);
}

#[test]
fn parking_ignores_goals_sits_smoothly_and_relaxes_until_resumed() {
    let (mut bench, ends) = started();
    ends.park.send(Park);
    let mut knee = bench.angle(LeftKnee);
    bench.run_with(2.2, |bench| {
        bench.goals.send(stance());
        let step = bench.angle(LeftKnee) - std::mem::replace(&mut knee, bench.angle(LeftKnee));
        assert!((0.0..0.02).contains(&step), "a step of {step}");
    });
    assert_eq!(bench.drives(), [Parking, Parked]);
    bench.assert_relaxed_in(&SITTING);

    ends.resume.send(Resume);
    bench.run(0.5);
    assert_eq!(bench.drives(), [Active]);
    bench.assert_relaxed_in(&SITTING);
    bench.goals.send(stance());
    bench.run(0.1);
    assert_eq!(bench.angle(LeftKnee), STANCE[LeftKnee]);
}

#[test]
fn a_resume_waits_until_the_robot_has_sat_and_a_new_park_cancels_it() {
    let (mut bench, ends) = started();
    ends.park.send(Park);
    ends.resume.send(Resume);
    bench.run(2.2);
    assert_eq!(bench.drives(), [Parking, Parked, Active]);
    ends.park.send(Park);
    ends.resume.send(Resume);
    ends.park.send(Park);
    bench.run(2.2);
    assert_eq!(bench.drives(), [Parking, Parked]);
}

#[test]
fn a_robot_that_is_lying_only_relaxes() {
    let (mut bench, ends) = started();
    let accelerometer = [512, 384, 512];
    bench.bus().sense_board(board::Reading {
        accelerometer,
        ..Default::default()
    });
    bench.run(0.5);
    ends.park.send(Park);
    bench.run(0.25);
    assert_eq!(bench.drives(), [Parking, Parked]);
    bench.assert_relaxed_in(&STANCE);
}

#[test]
fn parking_waits_for_a_port_that_is_gone() {
    let (mut bench, ends) = started();
    bench.bus().set_plugged(false);
    ends.park.send(Park);
    bench.run(3.0);
    assert_eq!(bench.drives(), [Parking]);
    bench.bus().set_plugged(true);
    bench.run(2.3);
    assert_eq!(bench.drives(), [Parked]);
    bench.assert_relaxed_in(&SITTING);
}
