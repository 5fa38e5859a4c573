//! A timer's reaction sends a small message to many reactors. A sample is its age at the last.

use crate::Arrivals;
use crate::paced::{self, Log, Stamp};
use nuclear_ros::{Message, Reactions, Reactor, Trigger};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use stopwatch::Plan;

/// Runs the case with this many readers.
pub fn run(plan: Plan, readers: usize) -> Arrivals {
    let announce = move |number| Notice {
        unread: AtomicUsize::new(readers),
        stamp: Stamp::now(number),
    };
    paced::run(plan, announce, |plant, logbook| {
        (0..readers).fold(plant, |plant, _| plant.install(Reader(logbook.log())))
    })
}

#[derive(Message)]
struct Notice {
    unread: AtomicUsize,
    stamp: Stamp,
}

struct Reader(Log);

impl Reactor for Reader {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::read);
    }
}

impl Reader {
    fn read(&mut self, notice: Trigger<Notice>) {
        if notice.unread.fetch_sub(1, Relaxed) == 1 {
            self.0.arrived(&notice.stamp);
        }
    }
}
