//! Packets on one time line, which starts at zero and never goes back.

use super::{NbsError, Packet, Reader};
use nuclear_ros_core::Time;
use std::time::Duration;

/// A larger step in time, either way, is no pause in the run. The robot's clock was set, another
/// run begins, or the time is damaged.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

pub(super) struct Item {
    /// The time since the start.
    pub(super) position: Duration,
    pub(super) follows_jump: bool,
    pub(super) packet: Packet,
}

pub(super) struct Reel {
    pub(super) reader: Reader,
    /// The time of day at position zero, as if it had always run as it does now.
    origin: Option<Time>,
    position: Duration,
}

impl Reel {
    pub(super) fn new(reader: Reader) -> Self {
        Self {
            reader,
            origin: None,
            position: Duration::ZERO,
        }
    }

    /// That of the last item that was read.
    pub(super) fn position(&self) -> Duration {
        self.position
    }

    /// The next item that is not before `start`.
    pub(super) fn next_from(&mut self, start: Duration) -> Result<Option<Item>, NbsError> {
        while let Some(packet) = self.reader.next() {
            let item = self.place(packet?);
            if item.position >= start {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }

    fn place(&mut self, packet: Packet) -> Item {
        let origin = self.origin.get_or_insert(packet.time);
        let follows_jump = packet.time.abs_diff(*origin + self.position) > LONGEST_PAUSE;
        if follows_jump {
            *origin = packet.time - self.position;
        }
        self.position = self.position.max(packet.time - *origin);
        Item {
            position: self.position,
            follows_jump,
            packet,
        }
    }
}
