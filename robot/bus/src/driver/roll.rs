//! Whom a bulk read asks, and in what order.
//!
//! Each device waits for the reply of the one before it, so a dead one silences all that follow.
//! Those that have missed their turn therefore go last. Those that keep missing it are left out,
//! but for one now and then, since waiting for them delays the whole cycle.

use crate::{board, foot, servo};

/// The turns that a device misses in a row before it counts as silent.
const PATIENCE: u8 = 3;
/// The cycles between calls to a silent device.
const RECALL_PERIOD: u8 = 8;

#[derive(Clone, Copy, Debug)]
struct Entry {
    id: u8,
    misses: u8,
    has_answered: bool,
}

#[derive(Debug, Default)]
pub(super) struct Roll {
    /// The servos and feet, by their misses.
    entries: Vec<Entry>,
    until_recall: u8,
}

impl Roll {
    /// Leaves only the board.
    pub(super) fn clear(&mut self) {
        self.entries.clear();
    }

    /// Expects every device again.
    pub(super) fn reset(&mut self) {
        self.clear();
        self.entries
            .extend(servo::IDS.chain(foot::IDS).map(|id| Entry {
                id,
                misses: 0,
                has_answered: false,
            }));
    }

    /// The ids to ask now. The board is first, since nothing works without it.
    pub(super) fn call(&self) -> impl Iterator<Item = u8> + Clone {
        let entries = self.entries[..self.called()].iter();
        [board::ID].into_iter().chain(entries.map(|entry| entry.id))
    }

    fn called(&self) -> usize {
        let heard = self
            .entries
            .partition_point(|entry| entry.misses < PATIENCE);
        (heard + usize::from(self.until_recall == 0)).min(self.entries.len())
    }

    /// Notes who answered the call. Returns whether one was silent so far, and has missed its set-up.
    pub(super) fn record(&mut self, answered: impl Fn(u8) -> bool) -> bool {
        let called = self.called();
        let entries = &mut self.entries[..called];
        // Past the last answer, only the first device is to blame.
        let last = entries.iter().rposition(|entry| answered(entry.id));
        let blamed = last.map_or(0, |last| last + 1);
        let (mut returned, mut newcomer) = (false, false);
        for entry in entries.iter_mut().take(blamed + 1) {
            if answered(entry.id) {
                returned |= entry.misses == PATIENCE;
                newcomer |= entry.misses == PATIENCE && !entry.has_answered;
                (entry.misses, entry.has_answered) = (0, true);
            } else {
                entry.misses = PATIENCE.min(entry.misses + 1);
            }
        }
        if blamed < called {
            self.entries[blamed..].rotate_left(1);
        }
        self.entries.sort_by_key(|entry| entry.misses);
        self.entries.retain(|entry| {
            let absent = entry.misses == PATIENCE && !entry.has_answered;
            !(absent && foot::IDS.contains(&entry.id))
        });
        // Those on one cable return together.
        self.until_recall = match self.until_recall {
            _ if returned => 0,
            0 => RECALL_PERIOD - 1,
            cycles => cycles - 1,
        };
        newcomer
    }

    pub(super) fn silent(&self) -> impl Iterator<Item = u8> {
        let silent = self.entries.iter().filter(|entry| entry.misses == PATIENCE);
        silent.map(|entry| entry.id)
    }
}
