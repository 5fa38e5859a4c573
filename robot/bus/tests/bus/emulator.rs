//! The emulated devices, spoken to in bytes.

use std::time::Duration;

use darwin_bus::emulator::Emulator;
use darwin_bus::packet::{Alarms, BROADCAST, encode, instruction::*};
use darwin_bus::{Port, board, servo};

use crate::hex;

fn exchange(emulator: &mut Emulator, request: &[u8]) -> Vec<u8> {
    emulator.send(request).unwrap();
    let mut buffer = [0; 256];
    let count = emulator.receive(&mut buffer, Duration::MAX).unwrap();
    buffer[..count].to_vec()
}

fn ask(emulator: &mut Emulator, id: u8, code: u8, parameters: &[u8]) -> Vec<u8> {
    let mut request = Vec::new();
    encode(&mut request, id, code, parameters.iter().copied());
    exchange(emulator, &request)
}

fn powered() -> Emulator {
    let mut emulator = Emulator::new();
    ask(&mut emulator, board::ID, WRITE, &[24, 1]);
    emulator.advance(Duration::from_millis(300));
    emulator
}

fn sense(emulator: &mut Emulator, id: u8, change: impl FnOnce(&mut servo::Reading)) {
    let mut reading = servo::Reading::default();
    change(&mut reading);
    emulator.sense_servo(id, reading);
}

#[test]
fn the_manuals_requests_get_the_manuals_replies() {
    let mut emulator = powered();
    sense(&mut emulator, 1, |servo| servo.temperature = 0x20);
    for (request, reply) in [
        ("FF FF 01 02 01 FB", "FF FF 01 02 00 FC"),
        ("FF FF 01 04 02 2B 01 CC", "FF FF 01 03 00 20 DB"),
        ("FF FF 01 05 04 1E F4 01 E2", "FF FF 01 02 00 FC"),
    ] {
        assert_eq!(exchange(&mut emulator, &hex(request)), hex(reply));
    }
    assert!(!emulator.drive(1).torque_on);
    assert_eq!(exchange(&mut emulator, &hex("FF FF FE 02 05 FA")), []);
    assert_eq!(emulator.drive(1).goal, 500);

    let sync_write = hex("FF FF FE 0E 83 1E 04 00 10 00 50 01 01 20 02 60 03 67");
    assert_eq!(exchange(&mut emulator, &sync_write), []);
    let drive = emulator.drive(1);
    assert_eq!((drive.goal, drive.speed_limit), (0x220, 0x360));

    sense(&mut emulator, 1, |servo| {
        (servo.temperature, servo.alarms) = (81, Alarms::OVERLOAD);
    });
    assert_eq!(ask(&mut emulator, 1, PING, &[]), hex("FF FF 01 02 24 D8"));
    assert_eq!(emulator.drive(1).torque_limit, 0);
}

#[test]
fn what_is_sensed_stands_at_the_manuals_addresses() {
    let mut emulator = powered();
    sense(&mut emulator, 3, |it| {
        (it.position, it.speed, it.load) = (0x123, -5, 6);
    });
    let reply = ask(&mut emulator, 3, READ, &[36, 8]);
    assert_eq!(reply[5..13], hex("23 01  05 04  06 00  78  23"));

    emulator.sense_board(board::Reading {
        gyro: [1, 2, 3],
        accelerometer: [4, 5, 6],
        mode: false,
        start: true,
        voltage: 111,
    });
    let reply = ask(&mut emulator, board::ID, READ, &[38, 13]);
    assert_eq!(reply[5..18], [3, 0, 2, 0, 1, 0, 4, 0, 5, 0, 6, 0, 111]);
    assert_eq!(ask(&mut emulator, board::ID, READ, &[30, 1])[5], 2);
}

#[test]
fn a_servo_is_silent_until_it_has_power_and_has_booted() {
    let mut emulator = Emulator::new();
    emulator.advance(Duration::from_secs(1));
    assert_eq!(ask(&mut emulator, 1, PING, &[]), []);
    ask(&mut emulator, board::ID, WRITE, &[24, 1]);
    emulator.advance(Duration::from_millis(200));
    assert_eq!(ask(&mut emulator, 1, PING, &[]), []);
    emulator.advance(Duration::from_millis(100));
    assert_ne!(ask(&mut emulator, 1, PING, &[]), []);
}

#[test]
fn the_return_level_decides_what_is_answered() {
    let mut emulator = powered();
    for (level, answers) in [
        (0, [true, false, false]),
        (1, [true, true, false]),
        (2, [true; 3]),
    ] {
        ask(&mut emulator, BROADCAST, WRITE, &[16, level]);
        let requests = [(PING, &[][..]), (READ, &[36, 2]), (WRITE, &[25, 1])];
        let answered = requests.map(|(code, data)| !ask(&mut emulator, 1, code, data).is_empty());
        assert_eq!(answered, answers, "level {level}");
    }
}

#[test]
fn a_bulk_read_goes_in_order_counts_an_id_once_and_ends_at_a_dead_one() {
    let mut emulator = powered();
    emulator.set_dead(9, true);
    let rows = [5, 2, 5, 7, 9, 1].into_iter().flat_map(|id| [1, id, 43]);
    let parameters: Vec<_> = [0].into_iter().chain(rows).collect();
    let replies = ask(&mut emulator, BROADCAST, BULK_READ, &parameters);
    let ids: Vec<_> = replies.chunks(7).map(|reply| reply[2]).collect();
    assert_eq!(ids, [5, 2, 7]);
}

#[test]
fn a_goal_switches_the_torque_on_unless_it_is_refused() {
    let mut emulator = powered();
    assert_eq!(
        ask(&mut emulator, 1, WRITE, &[30, 0, 16])[4],
        Alarms::ANGLE_LIMIT.0
    );
    assert_eq!(
        ask(&mut emulator, 1, WRITE, &[36, 0, 1])[4],
        Alarms::RANGE.0
    );
    assert_eq!(ask(&mut emulator, 1, READ, &[70, 200])[4], Alarms::RANGE.0);
    assert_eq!(ask(&mut emulator, 1, 0x55, &[])[4], Alarms::INSTRUCTION.0);
    assert!(!emulator.drive(1).torque_on);
    ask(&mut emulator, 1, WRITE, &[30, 0, 1]);
    assert!(emulator.drive(1).torque_on);
    emulator.press_reset();
    assert!(!emulator.drive(1).torque_on);
}

#[test]
fn half_a_request_is_forgotten_after_a_silence() {
    let mut emulator = powered();
    assert_eq!(exchange(&mut emulator, &hex("FF FF 01 40 03")), []);
    assert_eq!(ask(&mut emulator, 1, PING, &[]), []);
    emulator.advance(Duration::from_millis(101));
    assert_eq!(ask(&mut emulator, 1, PING, &[]), hex("FF FF 01 02 00 FC"));
}
