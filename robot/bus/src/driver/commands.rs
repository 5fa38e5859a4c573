//! What each servo should be doing, and the fewest bytes that tell it so.

use crate::packet::{self, BROADCAST, instruction::SYNC_WRITE};
use crate::servo::{self, address};

/// What a servo is to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Go to a position, as fast as it can.
    Reach {
        /// Clamped to [`servo::MOST_POSITION`].
        goal: u16,
        /// The proportional gain, clamped to [`servo::MOST_GAIN`].
        gain: u8,
    },
    /// Switch the motor off.
    Relax,
}

/// The part of the control table that a change needs.
#[derive(Clone, Copy, PartialEq)]
enum Span {
    Goal,
    Everything,
    /// Without the goal, a write to which would switch the torque on again.
    Torque,
}

impl Span {
    /// Its first and last address.
    const fn addresses(self) -> (u8, u8) {
        match self {
            Self::Goal => (address::GOAL, address::GOAL + 1),
            Self::Everything => (address::TORQUE_ENABLE, address::GOAL + 1),
            Self::Torque => (address::TORQUE_ENABLE, address::TORQUE_ENABLE),
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    wanted: Option<Command>,
    sent: Option<Command>,
}

impl Slot {
    fn change(&self) -> Option<Span> {
        use Command::{Reach, Relax};
        match (self.wanted?, self.sent) {
            (wanted, Some(sent)) if wanted == sent => None,
            (Reach { gain, .. }, Some(Reach { gain: old, .. })) if gain == old => Some(Span::Goal),
            (Reach { .. }, _) => Some(Span::Everything),
            (Relax, _) => Some(Span::Torque),
        }
    }

    /// The table from the torque switch to the goal: between them are the LED, D, I, P and a gap.
    fn table(&self) -> [u8; 8] {
        let Some(Command::Reach { goal, gain }) = self.wanted else {
            return [0; 8];
        };
        let [low, high] = goal.min(servo::MOST_POSITION).to_le_bytes();
        [1, 0, 0, 0, gain.min(servo::MOST_GAIN), 0, low, high]
    }
}

#[derive(Debug, Default)]
pub(super) struct Commands {
    slots: [Slot; servo::COUNT],
    repeated: usize,
}

impl Commands {
    pub(super) fn get(&self, index: usize) -> Option<Command> {
        self.slots[index].wanted
    }

    pub(super) fn set(&mut self, index: usize, command: Command) {
        self.slots[index].wanted = Some(command);
    }

    /// Makes `position` the goal of a servo that has no command yet.
    pub(super) fn hold_if_idle(&mut self, index: usize, position: u16) {
        self.slots[index].wanted.get_or_insert(Command::Reach {
            goal: position,
            gain: servo::DEFAULT_GAIN,
        });
    }

    /// Has one servo's command sent again, each in turn: nothing tells of a write that was lost.
    pub(super) fn repeat_one(&mut self) {
        self.repeated = (self.repeated + 1) % servo::COUNT;
        self.slots[self.repeated].sent = None;
    }

    /// Appends the sync writes for what has changed.
    pub(super) fn encode_changes(&mut self, bytes: &mut Vec<u8>) {
        for span in [Span::Goal, Span::Everything, Span::Torque] {
            let (first, last) = span.addresses();
            let (skipped, count) = (first - address::TORQUE_ENABLE, last - first + 1);
            let mut rows = servo::IDS
                .zip(&self.slots)
                .filter(|(_, slot)| slot.change() == Some(span))
                .flat_map(|(id, slot)| {
                    let values = slot.table().into_iter().skip(skipped.into());
                    [id].into_iter().chain(values.take(count.into()))
                })
                .peekable();
            if rows.peek().is_some() {
                let parameters = [first, count].into_iter().chain(rows);
                packet::encode(bytes, BROADCAST, SYNC_WRITE, parameters);
            }
        }
        for slot in &mut self.slots {
            slot.sent = slot.wanted;
        }
    }
}
