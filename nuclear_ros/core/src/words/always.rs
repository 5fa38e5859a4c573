//! `always`: run again and again.

use crate::extend::{Declaration, Outbox, Outcome, TriggerHandle};
use crate::graph::Node;
use crate::sync::Mutex;
use crate::{Binding, Inline, PlantHandle, Pool, Priority};
use std::sync::Arc;
use std::time::Duration;

/// The pause after a run that failed or could not start, so that a fault is not a busy loop.
const RETRY_PAUSE: Duration = Duration::from_millis(10);

/// The pause between runs on the virtual clock, where a loop without one would stop time.
const VIRTUAL_PAUSE: Duration = Duration::from_millis(1);

impl Binding<'_> {
    /// Runs again as soon as it returns, on a thread of its own: for a reaction that blocks on a
    /// device. It can have no other trigger.
    ///
    /// - It holds its reactor while it blocks, like any reaction. Those that are at least as urgent
    ///   get their turn between runs, and the others may never.
    /// - After a failure, and while it is disabled or lacks a co-message, it tries every 10 ms.
    /// - It ends when the [`StopSignal`](crate::StopSignal) is raised.
    /// - On the virtual clock it runs once every millisecond, and must not block.
    pub fn always(self) -> Self {
        self.declare(|declaration| {
            let repeater = Repeater {
                reaction: declaration.trigger_handle(Node::event("always")),
                plant: declaration.plant().clone(),
            };
            let starter = repeater.clone();
            declaration.on_start(move || starter.run_after(Duration::ZERO));
            declaration.on_end(move |outcome, outbox| repeater.run_again(outcome, outbox));
            declaration.set_inline(Inline::Never);
            declaration.finally(|declaration| {
                if declaration.trigger_count() > 1 {
                    declaration
                        .refuse("an `always` reaction can have no other trigger: use `With`");
                }
                if declaration.pool().is_none() {
                    give_own_thread(declaration);
                }
            });
        })
    }
}

#[derive(Clone)]
struct Repeater {
    reaction: TriggerHandle,
    plant: PlantHandle,
}

impl Repeater {
    fn run_again(&self, outcome: &Outcome, outbox: &mut Outbox) {
        if self.plant.stop_signal().is_raised() {
            return;
        }
        match outcome {
            Outcome::Completed if self.plant.clock().is_simulated() => {
                self.run_after(VIRTUAL_PAUSE);
            }
            Outcome::Completed if self.reaction.fire_into((), outbox) => {}
            _ => self.run_after(RETRY_PAUSE),
        }
    }

    fn run_after(&self, pause: Duration) {
        let (reaction, clock) = (self.reaction.clone(), self.plant.clock().clone());
        self.reaction
            .schedule(clock.timer_time() + pause, move |_, outbox| {
                (!reaction.fire_into((), outbox)).then(|| clock.timer_time() + RETRY_PAUSE)
            });
    }
}

/// The numbers of the plant's `always` threads. One is used again once its reaction is gone.
#[derive(Default)]
struct Threads(Mutex<Vec<bool>>);

struct Lease(Arc<Threads>, usize);

impl Drop for Lease {
    fn drop(&mut self) {
        self.0.0.lock()[self.1] = false;
    }
}

fn give_own_thread(declaration: &mut Declaration) {
    let threads = declaration.plant().service::<Threads>();
    let mut leased = threads.0.lock();
    let number = leased
        .iter()
        .position(|leased| !leased)
        .unwrap_or(leased.len());
    match leased.get_mut(number) {
        Some(leased) => *leased = true,
        None => leased.push(true),
    }
    drop(leased);

    let pool = match declaration.priority() < Priority::Normal {
        true => Pool::named(format!("always-low{number}")).nice(Pool::BACKGROUND_NICENESS),
        false => Pool::named(format!("always{number}")),
    };
    declaration.set_pool(pool.ignored_by_idle());
    declaration.add_scope(Lease(threads, number));
}
