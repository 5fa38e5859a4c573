//! The devices' side of the bus, for a simulator or a test.
//!
//! An [`Emulator`] is a [`Port`]. It keeps the control tables and the protocol's rules, and moves
//! nothing: its owner calls [`advance`](Emulator::advance) as time passes, reads each servo's
//! [`drive`](Emulator::drive), and tells the devices what they sense.

mod device;
mod line;

use std::io;
use std::time::Duration;

use self::device::{Device, Kind};
pub use self::line::Fault;
use self::line::Line;
use crate::packet::{Alarms, BROADCAST, Packet, Reader, instruction};
use crate::{Port, board, foot, servo};

/// The manual gives no figure. This is just short of what the maker's framework allows.
const BOOT_TIME: Duration = Duration::from_millis(280);
/// After this long a device gives up on the rest of a request.
const REQUEST_GAP: Duration = Duration::from_millis(100);

/// What a servo's controller has been told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Drive {
    /// Whether the motor is driven at all. It is not without power.
    pub torque_on: bool,
    /// The position to reach.
    pub goal: u16,
    /// The proportional gain.
    pub p_gain: u8,
    /// The integral gain.
    pub i_gain: u8,
    /// The derivative gain.
    pub d_gain: u8,
    /// The most output, where [`servo::FULL_OUTPUT`] is all.
    pub torque_limit: u16,
    /// The most speed, in [`servo::SPEED_UNIT`]s. Zero is no limit.
    pub speed_limit: u16,
}

/// A CM-730 and twenty MX-28s, just switched on: the servos have no power yet, and still have the
/// factory's return delay and level.
///
/// A method that takes an id panics if there is no such device.
#[derive(Debug)]
pub struct Emulator {
    /// The board, then the servos in order, then any feet.
    devices: Vec<Device>,
    powered_for: Duration,
    quiet_for: Duration,
    plugged: bool,
    open: bool,
    reader: Reader,
    line: Line,
}

impl Default for Emulator {
    fn default() -> Self {
        Self::new()
    }
}

impl Emulator {
    /// A robot without foot sensors.
    pub fn new() -> Self {
        let mut devices = vec![Device::new(Kind::Board, board::ID)];
        devices.extend(servo::IDS.map(|id| Device::new(Kind::Servo, id)));
        let mut emulator = Self {
            devices,
            powered_for: Duration::ZERO,
            quiet_for: Duration::ZERO,
            plugged: true,
            open: true,
            reader: Reader::default(),
            line: Line::new(),
        };
        emulator.sense_board(board::Reading::default());
        for id in servo::IDS {
            emulator.sense_servo(id, servo::Reading::default());
        }
        emulator
    }

    /// Fits foot sensors.
    #[must_use]
    pub fn with_feet(mut self) -> Self {
        for id in foot::IDS {
            self.devices.push(Device::new(Kind::Foot, id));
            self.sense_foot(id, foot::Reading::default());
        }
        self
    }

    /// Lets time pass. Without it the servos never finish booting.
    pub fn advance(&mut self, time: Duration) {
        if self.is_powered() {
            self.powered_for += time;
        }
        self.quiet_for += time;
        self.line.advance(time);
    }

    /// Whether the board gives the servos power.
    pub fn is_powered(&self) -> bool {
        self.devices[0].byte(board::address::SERVO_POWER) != 0
    }

    /// What a servo has been told.
    pub fn drive(&self, id: u8) -> Drive {
        use servo::address::*;
        let servo = &self.devices[self.index(id)];
        Drive {
            torque_on: servo.byte(TORQUE_ENABLE) != 0,
            goal: servo.word(GOAL),
            p_gain: servo.byte(P_GAIN),
            i_gain: servo.byte(I_GAIN),
            d_gain: servo.byte(D_GAIN),
            torque_limit: servo.word(TORQUE_LIMIT),
            speed_limit: servo.word(SPEED_LIMIT),
        }
    }

    /// Sets what a servo measures, within its ranges. Past its temperature limit it raises the
    /// alarm itself, and that or an overload sets its torque limit to zero.
    pub fn sense_servo(&mut self, id: u8, reading: servo::Reading) {
        use servo::address::*;
        let servo = self.device(id);
        servo.set_word(POSITION, reading.position.min(servo::MOST_POSITION));
        servo.set_word(SPEED, servo::sign_and_magnitude(reading.speed));
        servo.set_word(LOAD, servo::sign_and_magnitude(reading.load));
        servo.set(VOLTAGE, reading.voltage);
        servo.set(TEMPERATURE, reading.temperature);
        servo.alarms = reading.alarms;
        if reading.temperature > servo.byte(TEMPERATURE_LIMIT) {
            servo.alarms.0 |= Alarms::OVERHEATING.0;
        }
        if servo.alarms.any_of(Alarms(servo.byte(SHUTDOWN))) {
            servo.set_word(TORQUE_LIMIT, 0);
        }
    }

    /// Sets what the board measures, within its ranges.
    pub fn sense_board(&mut self, reading: board::Reading) {
        use board::address::*;
        let board = self.device(board::ID);
        let counts = reading.gyro.into_iter().chain(reading.accelerometer);
        for (address, count) in GYRO.into_iter().chain(ACCELEROMETER).zip(counts) {
            board.set_word(address, count.min(board::MOST_COUNT));
        }
        let buttons = u8::from(reading.mode) | u8::from(reading.start) << 1;
        board.set(BUTTONS, buttons);
        board.set(VOLTAGE, reading.voltage);
    }

    /// Sets what a foot measures.
    pub fn sense_foot(&mut self, id: u8, reading: foot::Reading) {
        let foot = self.device(id);
        for (address, force) in foot::address::CELLS.into_iter().zip(reading.cells) {
            foot.set_word(address, force);
        }
        let centre = reading.centre.unwrap_or([foot::UNLOADED; 2]);
        for (address, count) in foot::address::CENTRE.into_iter().zip(centre) {
            foot.set(address, count);
        }
    }

    /// How long the line has been in use, return delays included.
    pub fn line_time(&self) -> Duration {
        self.line.busy
    }

    /// Pulls out a device's cable, or puts it back. It forgets what it was told.
    pub fn set_dead(&mut self, id: u8, dead: bool) {
        let device = self.device(id);
        device.dead = dead;
        device.lose_power();
    }

    /// Presses RESET, which cuts the servos' power.
    pub fn press_reset(&mut self) {
        self.devices[0].set(board::address::SERVO_POWER, 0);
        self.follow_power();
    }

    /// Pulls out the USB cable, or puts it back. The port must then be opened again.
    pub fn set_plugged(&mut self, plugged: bool) {
        self.plugged = plugged;
        self.open &= plugged;
    }

    /// Spoils a device's next reply.
    pub fn spoil_reply(&mut self, id: u8, fault: Fault) {
        self.line.faults.push((id, fault));
    }

    /// Spoils this share of all replies from now on, in every way.
    pub fn spoil_at_random(&mut self, share: f32, seed: u64) {
        self.line.fault_rate = share;
        self.line.random.seed(seed);
    }

    fn index(&self, id: u8) -> usize {
        let index = self.devices.iter().position(|device| device.id == id);
        index.unwrap_or_else(|| panic!("no emulated device has the id {id}"))
    }

    fn device(&mut self, id: u8) -> &mut Device {
        let index = self.index(id);
        &mut self.devices[index]
    }

    fn follow_power(&mut self) {
        if !self.is_powered() {
            self.powered_for = Duration::ZERO;
            self.devices.iter_mut().for_each(Device::lose_power);
        }
    }

    /// The index of the device with this id, if it can hear.
    fn listener(&self, id: u8) -> Option<usize> {
        let booted = self.powered_for >= BOOT_TIME;
        let index = self.devices.iter().position(|device| device.id == id)?;
        let device = &self.devices[index];
        (!device.dead && (booted || device.kind == Kind::Board)).then_some(index)
    }

    fn handle(&mut self, request: Packet) {
        match (request.id, request.code, request.parameters) {
            (BROADCAST, instruction::SYNC_WRITE, [start, count, rows @ ..]) => {
                for row in rows.chunks_exact(usize::from(*count) + 1) {
                    if let Some(index) = self.listener(row[0]) {
                        // There is no reply to complain in.
                        let _ = self.devices[index].write(*start, &row[1..]);
                    }
                }
            }
            (BROADCAST, instruction::BULK_READ, [0, rows @ ..]) => {
                let (rows, _) = rows.as_chunks();
                for (turn, &[count, id, start]) in rows.iter().enumerate() {
                    let repeated = rows[..turn].iter().any(|row| row[1] == id);
                    if !repeated && !self.ask(id, instruction::READ, &[start, count]) {
                        break;
                    }
                }
            }
            (BROADCAST, code, parameters) => {
                for index in 0..self.devices.len() {
                    if self.listener(self.devices[index].id).is_some() {
                        let _ = self.devices[index].obey(code, parameters);
                    }
                }
            }
            (id, code, parameters) => {
                self.ask(id, code, parameters);
            }
        }
        self.follow_power();
    }

    /// Gives one device a request, and returns whether it answered.
    fn ask(&mut self, id: u8, code: u8, parameters: &[u8]) -> bool {
        let Some(index) = self.listener(id) else {
            return false;
        };
        let device = &mut self.devices[index];
        let (answers, delay, alarms) = (device.answers(code), device.return_delay(), device.alarms);
        let outcome = device.obey(code, parameters);
        if answers {
            let code = alarms.0 | outcome.err().unwrap_or_default().0;
            let data = outcome.unwrap_or_default();
            self.line.carry_reply(delay, id, code, data);
        }
        answers
    }

    fn check_open(&self) -> io::Result<()> {
        let unplugged = || io::Error::new(io::ErrorKind::BrokenPipe, "the port was unplugged");
        self.open.then_some(()).ok_or_else(unplugged)
    }
}

/// Nothing here blocks. To pass on every reply at once, receive within [`Duration::MAX`].
impl Port for Emulator {
    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.check_open()?;
        let mut reader = std::mem::take(&mut self.reader);
        if std::mem::take(&mut self.quiet_for) > REQUEST_GAP {
            reader.clear();
        }
        self.line.carry_request(bytes.len());
        reader.push(bytes);
        while let Some(request) = reader.next_packet(|_, _| true) {
            self.handle(request);
        }
        self.reader = reader;
        Ok(())
    }

    fn receive(&mut self, buffer: &mut [u8], within: Duration) -> io::Result<usize> {
        self.check_open()?;
        let arrived = std::iter::from_fn(|| self.line.take(within));
        let slots = buffer.iter_mut().zip(arrived);
        Ok(slots.map(|(slot, byte)| *slot = byte).count())
    }

    fn discard(&mut self) -> io::Result<()> {
        self.check_open()?;
        while self.line.take(Duration::ZERO).is_some() {}
        Ok(())
    }

    fn reopen(&mut self) -> io::Result<()> {
        self.open = self.plugged;
        self.check_open()
    }
}
