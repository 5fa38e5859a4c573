//! Finds lost messages from their publishers' sequence numbers.

use std::collections::HashMap;

use parking_lot::Mutex;

use super::{Endpoint, Incident};

/// The bytes that tell one publisher from all others.
pub(super) type Gid = [u8; 16];

/// The last number heard from each publisher of a topic. A loss shows when the next message
/// arrives, whether the sender, the network or the middleware's queue dropped it.
#[derive(Default)]
pub(super) struct Gaps(Mutex<HashMap<Gid, u64>>);

impl Gaps {
    /// Publishers come and go. Forgetting them all at this many can only hide one gap of each.
    const MAX_PUBLISHERS: usize = 1024;

    pub(super) fn note(&self, publisher: Gid, number: u64, topic: &Endpoint) {
        if let lost @ 1.. = self.skipped(publisher, number) {
            topic.report(Incident::Lost(lost));
        }
    }

    fn skipped(&self, publisher: Gid, number: u64) -> u64 {
        let mut heard = self.0.lock();
        if heard.len() > Self::MAX_PUBLISHERS {
            heard.clear();
        }
        let last = heard.entry(publisher).or_insert(number);
        let skipped = number.saturating_sub(*last).saturating_sub(1);
        *last = number.max(*last);
        skipped
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_numbers_skipped_after_a_publishers_first_are_lost() {
        let (gaps, a, b) = (Gaps::default(), [1; 16], [2; 16]);
        let heard = [
            (a, 7),
            (b, 1),
            (a, 8),
            (a, 11),
            (a, 11),
            (a, 9),
            (a, 12),
            (b, 3),
        ];
        let skipped = heard.map(|(publisher, number)| gaps.skipped(publisher, number));
        assert_eq!(skipped, [0, 0, 0, 2, 0, 0, 0, 1]);
    }
}
