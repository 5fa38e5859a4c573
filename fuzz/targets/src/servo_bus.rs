//! Packets with sound checksums, amid the traffic of a driver and emulated devices.
//!
//! Each is `cycles id code count parameters…`. After that many cycles it reaches the devices as a
//! request, or if the top bit of `cycles` is set, the driver as a reply.

use std::io;
use std::time::Duration;

use darwin_bus::emulator::Emulator;
use darwin_bus::packet::{self, BROADCAST, MOST_PARAMETERS, instruction};
use darwin_bus::{Driver, Port};

/// Longer than the robot's, so that few of them see the devices through their start.
const CYCLE: Duration = Duration::from_millis(100);
const MOST_PACKETS: usize = 8;
const AS_REPLY: u8 = 0x80;

struct Line {
    devices: Emulator,
    forged: Vec<u8>,
}

impl Port for Line {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.devices.send(bytes)
    }

    fn receive(&mut self, buffer: &mut [u8], within: Duration) -> io::Result<usize> {
        match io::Read::read(&mut &*self.forged, buffer)? {
            0 => self.devices.receive(buffer, within),
            count => Ok(self.forged.drain(..count).len()),
        }
    }

    fn discard(&mut self) -> io::Result<()> {
        self.devices.discard()
    }

    fn reopen(&mut self) -> io::Result<()> {
        self.devices.reopen()
    }
}

/// Returns whether the driver got as far as commanding the servos.
pub(crate) fn run(mut input: &[u8]) -> bool {
    let (devices, forged) = (Emulator::new().with_feet(), Vec::new());
    let (mut driver, mut now) = (Driver::new(Line { devices, forged }), Duration::ZERO);
    for _ in 0..MOST_PACKETS {
        let Some((&[cycles, id, code, count], rest)) = input.split_first_chunk() else {
            break;
        };
        let parameters;
        (parameters, input) = rest.split_at(rest.len().min(MOST_PARAMETERS).min(count.into()));
        for _ in 0..cycles % 8 {
            driver.read(now);
            driver.write();
            driver.port_mut().devices.advance(CYCLE);
            now += CYCLE;
        }
        let (line, mut bytes) = (driver.port_mut(), Vec::new());
        packet::encode(&mut bytes, id, code, parameters.iter().copied());
        match cycles & AS_REPLY {
            0 => line.send(&bytes).unwrap(),
            _ => line.forged.extend(bytes),
        }
    }
    driver.read(now);
    driver.commanded(1).is_some()
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let wait = [7, 1, instruction::PING, 0].repeat(2);
    let packets: [&[u8]; _] = [
        &[1, 200, instruction::READ, 2, 0, 50],
        &[
            1,
            3,
            instruction::REG_WRITE,
            3,
            30,
            0,
            8,
            0,
            3,
            instruction::ACTION,
            0,
        ],
        &[
            1,
            BROADCAST,
            instruction::SYNC_WRITE,
            8,
            30,
            2,
            4,
            0,
            8,
            5,
            0,
            8,
        ],
        &[
            1,
            BROADCAST,
            instruction::BULK_READ,
            7,
            0,
            2,
            4,
            36,
            10,
            111,
            26,
        ],
        &[AS_REPLY, 5, 0, 2, 0, 8],
        &[AS_REPLY, 5, 0, 8, 0, 8, 0, 0, 0, 0, 120, 40],
    ];
    packets.map(|packets| [&wait, packets].concat()).into()
}
