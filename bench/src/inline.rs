//! One reactor emits inline to another. A step is one emit, with its subscriber's run.

use crate::Samples;
use crate::trial::{self, Timekeeper};
use nuclear_ros::{Emit, Message, Reactions, Reactor, Trigger};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use stopwatch::Stopwatch;

/// Runs the case.
pub fn run(stopwatch: Stopwatch) -> Samples {
    let received = Arc::new(AtomicUsize::new(0));
    trial::run(stopwatch, |plant, timekeeper| {
        let emitter = Emitter {
            timekeeper,
            received: received.clone(),
        };
        plant.install(emitter).install(Receiver { received })
    })
}

/// Moves the emitter from start-up to a worker of the running plant.
#[derive(Message)]
struct Start;

#[derive(Message)]
struct Count(usize);

struct Emitter {
    timekeeper: Timekeeper,
    received: Arc<AtomicUsize>,
}

impl Reactor for Emitter {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::start).startup();
        reactions.on(Self::emit_all);
    }
}

impl Emitter {
    fn start(&mut self) -> Start {
        Start
    }

    fn emit_all(&mut self, _: Trigger<Start>, counts: Emit<Count>) {
        let mut sent = 0;
        while self.timekeeper.wants_more(sent as u64) {
            sent += 1;
            counts.inline(Count(sent));
            if self.received.load(Relaxed) != sent {
                return self.timekeeper.fail("an inline emit was queued");
            }
        }
    }
}

struct Receiver {
    received: Arc<AtomicUsize>,
}

impl Reactor for Receiver {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::receive);
    }
}

impl Receiver {
    fn receive(&mut self, count: Trigger<Count>) {
        self.received.store(count.0, Relaxed);
    }
}
