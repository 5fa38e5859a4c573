//! The host's side of the bus.

mod commands;
mod roll;

use std::time::Duration;
use std::{fmt, io};

pub use self::commands::Command;
use self::commands::Commands;
use self::roll::Roll;
use crate::devices::{Block, address};
use crate::packet::instruction::{BULK_READ, SYNC_WRITE, WRITE};
use crate::packet::{self, Alarms, BROADCAST, OVERHEAD, Packet, Reader};
use crate::port::line_time;
use crate::{Port, board, foot, servo};

/// How long the maker's framework gives the servos to boot.
const BOOT_TIME: Duration = Duration::from_millis(300);
/// How long the board may be silent before the port is opened again.
const BOARD_PATIENCE: Duration = Duration::from_millis(250);
/// The time between attempts to open a port that is gone.
const RETRY_PERIOD: Duration = Duration::from_millis(100);
/// More than a cycle can carry. A line that babbles is not listened to past this.
const MOST_BYTES: usize = 1024;

/// What one cycle read. Whatever did not answer, whole and in time, is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Snapshot {
    /// The CM-730.
    pub board: Option<board::Reading>,
    /// The servos, from id 1 on.
    pub servos: [Option<servo::Reading>; servo::COUNT],
    /// The left and the right foot.
    pub feet: [Option<foot::Reading>; 2],
}

/// The state of the line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link {
    /// The servos are being powered and set up: at first, after RESET, and after a loss.
    Starting,
    /// The servos are read and written.
    Up,
    /// The board has stopped answering. Commands still go out, in case the servos hear them.
    Unanswered,
    /// The port is gone, or no board was found on it. The driver keeps trying.
    Lost(String),
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Starting => f.write_str("starting"),
            Self::Up => f.write_str("up"),
            Self::Unanswered => f.write_str("unanswered: the CM-730 has gone silent"),
            Self::Lost(reason) => write!(f, "lost: {reason}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    Closed {
        retry_at: Duration,
    },
    /// Looking for the board, and at whether the servos have power.
    Greeting,
    Booting {
        until: Duration,
    },
    /// One write a cycle, which leaves a servo the time to store it in its EEPROM.
    SettingDelay,
    SettingLevel,
    SettingLimits,
    Running,
}

/// Starts the devices, reads them all in each cycle, and writes what has changed.
///
/// It is told the time, and waits for nothing but replies. No fault makes it fail: see
/// [`link`](Self::link) and [`silent`](Self::silent) for what it is up against.
#[derive(Debug)]
pub struct Driver<P> {
    port: P,
    margin: Duration,
    phase: Phase,
    link: Link,
    now: Duration,
    /// Since when the board has not answered.
    unheard_since: Option<Duration>,
    roll: Roll,
    commands: Commands,
    request: Vec<u8>,
    reader: Reader,
}

impl<P: Port> Driver<P> {
    /// A driver that has sent nothing yet.
    pub fn new(port: P) -> Self {
        Self {
            port,
            margin: Duration::from_micros(1500),
            phase: Phase::Greeting,
            link: Link::Starting,
            now: Duration::ZERO,
            unheard_since: None,
            roll: Roll::default(),
            commands: Commands::default(),
            request: Vec::new(),
            reader: Reader::default(),
        }
    }

    /// Sets how long replies are awaited beyond their time on the line: at first, 1.5 ms.
    pub fn set_margin(&mut self, margin: Duration) {
        self.margin = margin;
    }

    /// The port.
    pub fn port_mut(&mut self) -> &mut P {
        &mut self.port
    }

    /// The state of the line.
    pub fn link(&self) -> &Link {
        &self.link
    }

    /// The servos and feet that have stopped answering. Feet that never did are not counted.
    pub fn silent(&self) -> impl Iterator<Item = u8> {
        self.roll.silent()
    }

    /// Runs one cycle. `now` is monotonic, from any origin.
    pub fn read(&mut self, now: Duration) -> Snapshot {
        self.now = now;
        let mut snapshot = Snapshot::default();
        if let Err(error) = self.step(&mut snapshot) {
            self.lose(&error);
        }
        snapshot
    }

    /// Notes a command for the next [`write`](Self::write). Until it has one, a servo holds the
    /// position in which it was found. While the link is starting or lost, commands are dropped.
    ///
    /// # Panics
    /// If `id` is not one of [`servo::IDS`].
    pub fn command(&mut self, id: u8, command: Command) {
        if self.phase == Phase::Running {
            self.commands.set(index_of(id), command);
        }
    }

    /// The command that a servo has.
    ///
    /// # Panics
    /// If `id` is not one of [`servo::IDS`].
    pub fn commanded(&self, id: u8) -> Option<Command> {
        self.commands.get(index_of(id))
    }

    /// Sends the commands that have changed.
    pub fn write(&mut self) {
        if self.phase != Phase::Running {
            return;
        }
        self.commands.encode_changes(&mut self.request);
        if let Err(error) = self.send() {
            self.lose(&error);
        }
    }

    fn step(&mut self, snapshot: &mut Snapshot) -> io::Result<()> {
        if let Phase::Closed { retry_at } = self.phase {
            if self.now >= retry_at {
                self.port.reopen()?;
                self.phase = Phase::Greeting;
            }
            return Ok(());
        }
        if self.phase == Phase::Running {
            self.commands.encode_changes(&mut self.request);
            self.commands.repeat_one();
        }
        let Some(powered) = self.bulk_read(snapshot)? else {
            return self.miss_board();
        };
        self.unheard_since = None;
        // A servo's answer outweighs one byte from the board.
        let powered = powered || snapshot.servos.iter().any(Option::is_some);
        self.phase = self.advance(powered, snapshot);
        self.send()
    }

    fn miss_board(&mut self) -> io::Result<()> {
        let since = *self.unheard_since.get_or_insert(self.now);
        if self.now.saturating_sub(since) < BOARD_PATIENCE {
            return Ok(());
        }
        if self.phase != Phase::Running {
            return Err(io::Error::other("the CM-730 does not answer"));
        }
        self.link = Link::Unanswered;
        self.unheard_since = None;
        self.port.reopen()
    }

    /// Takes the next step of the start-up, now that the board has answered.
    fn advance(&mut self, powered: bool, snapshot: &Snapshot) -> Phase {
        match self.phase {
            _ if !powered => {
                self.leave(Link::Starting);
                self.queue_write(board::ID, board::address::SERVO_POWER, 1);
                let until = self.now + BOOT_TIME;
                Phase::Booting { until }
            }
            Phase::Booting { until } if self.now < until => self.phase,
            Phase::Closed { .. } | Phase::Greeting | Phase::Booting { .. } => {
                self.leave(Link::Starting);
                Phase::SettingDelay
            }
            Phase::SettingDelay => {
                self.queue_write(BROADCAST, address::RETURN_DELAY, 0);
                Phase::SettingLevel
            }
            Phase::SettingLevel => {
                self.queue_write(BROADCAST, address::RETURN_LEVEL, 1);
                Phase::SettingLimits
            }
            Phase::SettingLimits => {
                // Another program, or an overload, may have lowered them. A speed of zero is no limit.
                let [low, high] = servo::FULL_OUTPUT.to_le_bytes();
                let rows = servo::IDS.flat_map(|id| [id, 0, 0, low, high]);
                let parameters = [servo::address::SPEED_LIMIT, 4].into_iter().chain(rows);
                packet::encode(&mut self.request, BROADCAST, SYNC_WRITE, parameters);
                self.roll.reset();
                self.link = Link::Up;
                Phase::Running
            }
            Phase::Running if self.link == Link::Unanswered => {
                self.leave(Link::Starting);
                Phase::SettingDelay
            }
            Phase::Running => {
                self.follow_up(snapshot);
                Phase::Running
            }
        }
    }

    fn follow_up(&mut self, snapshot: &Snapshot) {
        if self.roll.record(|id| snapshot.has(id)) {
            self.queue_write(BROADCAST, address::RETURN_DELAY, 0);
        }
        for (index, servo) in snapshot.servos.iter().enumerate() {
            if let Some(servo) = servo {
                self.commands.hold_if_idle(index, servo.position);
            }
        }
    }

    /// Returns whether the servos have power, if the board answered.
    fn bulk_read(&mut self, snapshot: &mut Snapshot) -> io::Result<Option<bool>> {
        let blocks = self.roll.call().filter_map(|id| Some((id, Block::of(id)?)));
        let rows = blocks.clone().flat_map(|(id, at)| [at.count, id, at.start]);
        let parameters = [0].into_iter().chain(rows);
        packet::encode(&mut self.request, BROADCAST, BULK_READ, parameters);
        let replies = blocks.map(|(_, block)| usize::from(block.count) + OVERHEAD);
        let within = line_time(self.request.len() + replies.sum::<usize>()) + self.margin;

        self.port.discard()?;
        self.reader.clear();
        self.send()?;

        let expected = |id, count| Block::of(id).is_some_and(|at| usize::from(at.count) == count);
        let mut powered = None;
        let mut buffer = [0; MOST_BYTES];
        let mut room = MOST_BYTES;
        while room > 0 && !self.roll.call().all(|id| snapshot.has(id)) {
            let count = self.port.receive(&mut buffer[..room], within)?;
            if count == 0 {
                break;
            }
            room -= count;
            self.reader.push(&buffer[..count]);
            while let Some(reply) = self.reader.next_packet(expected) {
                powered = snapshot.take(reply).or(powered);
            }
        }
        Ok(powered)
    }

    fn queue_write(&mut self, id: u8, address: u8, value: u8) {
        packet::encode(&mut self.request, id, WRITE, [address, value]);
    }

    fn send(&mut self) -> io::Result<()> {
        if !self.request.is_empty() {
            self.port.send(&self.request)?;
            self.request.clear();
        }
        Ok(())
    }

    fn lose(&mut self, error: &io::Error) {
        self.leave(Link::Lost(error.to_string()));
        self.request.clear();
        self.unheard_since = None;
        let retry_at = self.now + RETRY_PERIOD;
        self.phase = Phase::Closed { retry_at };
    }

    /// Stops reading the servos, and drops their commands, which they would otherwise leap to obey.
    fn leave(&mut self, link: Link) {
        self.link = link;
        self.roll.clear();
        self.commands = Commands::default();
    }
}

fn index_of(id: u8) -> usize {
    assert!(servo::IDS.contains(&id), "no servo has the id {id}");
    usize::from(id - 1)
}

impl Snapshot {
    fn has(&self, id: u8) -> bool {
        match foot::IDS.iter().position(|&foot| foot == id) {
            Some(side) => self.feet[side].is_some(),
            None if id == board::ID => self.board.is_some(),
            None => self.servos[index_of(id)].is_some(),
        }
    }

    /// Takes in a reply to a bulk read. From the board's, returns whether the servos have power.
    fn take(&mut self, reply: Packet) -> Option<bool> {
        // No reply has the top bit set.
        let alarms = (reply.code < 0x80).then_some(Alarms(reply.code))?;
        match foot::IDS.iter().position(|&foot| foot == reply.id) {
            Some(side) => self.feet[side] = Some(foot::Reading::decode(reply.parameters)),
            None if reply.id == board::ID => {
                let (reading, powered) = board::Reading::decode(reply.parameters)?;
                self.board = Some(reading);
                return Some(powered);
            }
            None => {
                let reading = servo::Reading::decode(alarms, reply.parameters)?;
                self.servos[index_of(reply.id)] = Some(reading);
            }
        }
        None
    }
}
