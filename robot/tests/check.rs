//! The check before a game.

use darwin::check::{Examiner, Findings, Verdict};
use darwin::safety;
use darwin_body::Joint::*;
use darwin_bus::board;
use darwin_simulator::Posture;

use crate::bench::Bench;
use crate::printing::printed;
use crate::rig::Rig;

/// `spoil` is called before each cycle, with its number.
fn check(mut spoil: impl FnMut(&mut Bench, usize)) -> Findings {
    let (examiner, findings) = Examiner::new();
    let mut bench = Bench::new(|plant, line| safety::install(plant, line).install(examiner));
    for cycle in 0..5000 {
        if bench.plant.is_stopped() {
            assert!((1..=20).all(|id| !bench.bus().drive(id).torque_on));
            return findings.try_recv().unwrap();
        }
        spoil(&mut bench, cycle);
        bench.cycle();
    }
    panic!("the check did not end");
}

fn lines(findings: &Findings, verdict: Verdict) -> Vec<String> {
    let findings = findings.with(verdict);
    findings
        .map(|it| format!("{} {}: {}", it.part, it.test, it.detail))
        .collect()
}

#[test]
fn a_sound_robot_passes() {
    let table = check(|_, _| {}).to_string();
    assert!(
        table.ends_with("66 passed, 0 failed, 0 skipped\n"),
        "{table}"
    );
    assert!(
        table.contains("ok      left_knee             moves     6.0° of 6°\n"),
        "{table}"
    );
}

#[test]
fn a_dead_a_stuck_and_a_reversed_servo_are_each_named() {
    let findings = check(|bench, _| {
        bench.bus().set_dead(RightElbow.id(), true);
        bench.response[LeftHipRoll] = 0.0;
        bench.response[HeadPan] = -1.0;
    });
    let failures = lines(&findings, Verdict::Failed);
    let [dead, stuck, reversed] = &failures[..] else {
        panic!("{findings}");
    };
    assert_eq!(dead, "right_elbow answers: id 5, 0 of 100 reads");
    assert!(stuck.starts_with("left_hip_roll") && stuck.ends_with("stuck, blocked or weak"));
    assert!(reversed.starts_with("head_pan moves: -2.") && reversed.ends_with("the wrong way"));
    assert_eq!(
        lines(&findings, Verdict::Skipped),
        ["right_elbow moves: it does not answer"]
    );
}

#[test]
fn a_blind_imu_a_flat_battery_and_a_hot_servo_fail() {
    let findings = check(|bench, _| {
        bench.servos[LeftKnee].temperature = 72;
        bench.bus().sense_board(board::Reading {
            accelerometer: [512, 512, 520],
            gyro: [512, 512, 540],
            voltage: 101,
            ..Default::default()
        });
    });
    let expected = [
        "accelerometer gravity: 0.06 g, 0° from upright",
        "gyro bias: 100.4°/s at rest",
        "battery charge: 10.1 V; low is under 10.5 V",
        "left_knee heat: 72 °C; hot is 70 °C",
    ];
    assert_eq!(lines(&findings, Verdict::Failed), expected);
}

#[test]
fn a_check_that_cannot_finish_fails() {
    let failures = |spoil: fn(&mut Bench, usize)| lines(&check(spoil), Verdict::Failed);
    assert_eq!(
        failures(|bench, _| bench.bus().set_dead(board::ID, true)),
        ["check finishes: the servo bus is lost: the CM-730 does not answer"]
    );
    assert_eq!(
        failures(|bench, cycle| if cycle == 800 {
            bench.plant.handle().shutdown();
        }),
        ["check finishes: it was interrupted"]
    );
    assert_eq!(
        failures(|bench, cycle| if cycle == 800 {
            bench.bus().press_reset();
        }),
        ["check finishes: the robot was parked"]
    );
}

#[test]
fn the_simulated_robot_passes_without_a_fall_from_standing_or_lying() {
    for posture in [Posture::Standing, Posture::OnBack] {
        let (examiner, findings) = Examiner::new();
        let mut rig = Rig::plan(posture).with_safety().install(examiner).start();
        rig.advance(20.0);
        let findings = findings.try_recv().unwrap();
        assert_eq!(lines(&findings, Verdict::Failed), [""; 0], "{posture:?}");
        assert_eq!(rig.truth().falls, 0);
    }
}

#[test]
fn the_command_prints_a_table_and_writes_junit_whether_it_passes_or_not() {
    let home = tempfile::tempdir().unwrap();
    let junit = || std::fs::read_to_string(home.path().join("check.xml")).unwrap();
    let table = printed(home.path(), "check --fast --junit check.xml").unwrap();
    let summary = "the simulator (--platform sim): 66 passed, 0 failed";
    assert!(table.contains(summary), "{table}");
    assert!(junit().contains(r#"(--platform sim)" tests="66" failures="0""#));

    std::fs::write(home.path().join("servo_bus.yaml"), "device: no<such>tty").unwrap();
    let arguments = "check --platform hardware --config . --junit check.xml";
    let log = printed(home.path(), arguments).unwrap_err();
    assert!(log.contains("the robot failed 1 of its tests"), "{log}");
    assert!(junit().contains("(--platform hardware)"));
    assert!(junit().contains("cannot open no&#60;such&#62;tty: there is no such device"));

    let log = printed(home.path(), "check --fast --junit no/folder.xml").unwrap_err();
    assert!(log.contains("cannot write no/folder.xml"), "{log}");
}
