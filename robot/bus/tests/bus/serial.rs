//! The serial port, on a pseudo-terminal.

use std::io::{ErrorKind, Read, Write};
use std::time::Duration;

use darwin_bus::{Port, SerialPort};
use serialport::{SerialPort as _, TTYPort};

const LONG: Duration = Duration::from_secs(60);

fn terminal() -> (TTYPort, String) {
    let (mut far_end, near_end) = TTYPort::pair().unwrap();
    far_end.set_timeout(LONG).unwrap();
    (far_end, near_end.name().unwrap())
}

#[test]
fn bytes_pass_unchanged_and_silence_times_out() {
    let (mut far_end, path) = terminal();
    let mut port = SerialPort::open(&path).unwrap();
    let every_byte: Vec<u8> = (0..=255).collect();
    port.send(&every_byte).unwrap();
    let mut buffer = [0; 256];
    far_end.read_exact(&mut buffer).unwrap();
    assert_eq!(buffer[..], every_byte);
    assert_eq!(
        port.receive(&mut buffer, Duration::from_millis(1)).unwrap(),
        0
    );

    far_end.write_all(&every_byte).unwrap();
    let mut received = Vec::new();
    while received.len() < every_byte.len() {
        let count = port.receive(&mut buffer, LONG).unwrap();
        assert_ne!(count, 0);
        received.extend_from_slice(&buffer[..count]);
    }
    assert_eq!(received, every_byte);

    drop(far_end);
    assert!(port.receive(&mut buffer, LONG).is_err());
}

#[test]
fn only_one_driver_has_a_port_at_a_time() {
    let (_far_end, path) = terminal();
    let mut first = SerialPort::open(&path).unwrap();
    first.reopen().unwrap();
    let error = SerialPort::open(&path).unwrap_err().to_string();
    assert_eq!(
        error,
        format!("cannot open {path}: another program is using it")
    );
    drop(first);
    SerialPort::open(&path).unwrap();
}

#[test]
fn a_wrong_device_is_named_with_what_to_do() {
    let error = SerialPort::open("no/such/ttyUSB0").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotFound);
    let advice = "cannot open no/such/ttyUSB0: there is no such device; is the CM-730 plugged in?";
    assert_eq!(error.to_string(), advice);

    let file = concat!(env!("CARGO_TARGET_TMPDIR"), "/not-a-port");
    std::fs::write(file, "").unwrap();
    let error = SerialPort::open(file).unwrap_err().to_string();
    assert!(error.ends_with("is it a serial port?"), "{error}");
}
