//! The last few messages of one type. An emitter never waits for a reader.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use arc_swap::ArcSwap;
use nuclear_ros_core::extend::AnyMessage;
use nuclear_ros_core::{Clock, Time};

/// How many messages of each source are kept.
const DEPTH: usize = 4;
/// The most that are kept for a chart.
const MAX_DEPTH: usize = 128;

#[derive(Clone)]
pub(crate) struct Heard {
    /// Its place among those of its type, from 1.
    pub(crate) number: u64,
    pub(crate) time: Time,
    pub(crate) message: AnyMessage,
}

pub(crate) struct Inbox {
    clock: Clock,
    count: AtomicU64,
    depth: AtomicUsize,
    is_charted: AtomicBool,
    heard: ArcSwap<Vec<Heard>>,
}

impl Inbox {
    pub(super) fn new(clock: Clock) -> Self {
        Self {
            clock,
            count: AtomicU64::new(0),
            depth: AtomicUsize::new(DEPTH),
            is_charted: AtomicBool::new(false),
            heard: ArcSwap::default(),
        }
    }

    /// Runs on the emitter's thread.
    pub(super) fn hear(&self, message: AnyMessage) {
        let source = message.source();
        let new = Heard {
            number: self.count.fetch_add(1, Relaxed) + 1,
            time: self.clock.timer_time(),
            message,
        };
        let is_rival = |old: &Heard| old.message.source() == source;
        self.heard.rcu(|old| {
            let rivals = old.iter().filter(|it| is_rival(it)).count();
            let mut excess = (rivals + 1).saturating_sub(self.depth.load(Relaxed));
            let mut heard = Vec::with_capacity(old.len() + 1);
            for earlier in old.iter() {
                match excess > 0 && is_rival(earlier) {
                    true => excess -= 1,
                    false => heard.push(earlier.clone()),
                }
            }
            heard.push(new.clone());
            heard
        });
    }

    /// Oldest first.
    pub(crate) fn read(&self) -> Arc<Vec<Heard>> {
        self.heard.load_full()
    }

    pub(crate) fn count(&self) -> u64 {
        self.count.load(Relaxed)
    }

    /// Makes room for a chart that has just taken so many messages at once. Large ones are slow to
    /// format, so few of them are taken, and few kept.
    pub(crate) fn keep_up_with(&self, taken: usize) {
        let depth = (taken * DEPTH).clamp(DEPTH, MAX_DEPTH);
        self.depth.fetch_max(depth, Relaxed);
        self.is_charted.store(true, Relaxed);
    }

    /// Gives that room back, if no chart has asked since the last call.
    pub(super) fn relax(&self) {
        if !self.is_charted.swap(false, Relaxed) {
            self.depth.store(DEPTH, Relaxed);
        }
    }
}
