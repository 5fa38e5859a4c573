//! Packets, each with its position.

use super::{Error, Packet, Reader};
use crate::player::timeline::Timeline;
use std::time::Duration;

pub(super) struct Item {
    /// The time since the start.
    pub(super) position: Duration,
    pub(super) follows_jump: bool,
    pub(super) packet: Packet,
}

pub(super) struct Reel {
    pub(super) reader: Reader,
    pub(super) timeline: Timeline,
}

impl Reel {
    pub(super) fn new(reader: Reader) -> Self {
        let timeline = Timeline::default();
        Self { reader, timeline }
    }

    /// The next item that is not before `start`.
    pub(super) fn next_from(&mut self, start: Duration) -> Result<Option<Item>, Error> {
        for packet in &mut self.reader {
            let packet = packet?;
            let follows_jump = self.timeline.jump_if_far(packet.time);
            let position = self.timeline.advance(packet.time);
            if position >= start {
                return Ok(Some(Item {
                    position,
                    follows_jump,
                    packet,
                }));
            }
        }
        Ok(None)
    }
}
