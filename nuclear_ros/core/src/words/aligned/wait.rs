//! `wait`: hold a trigger until its aligned co-messages have caught up with it.

use super::rewind::SinceRewind;
use crate::extend::{Cause, Declaration, Outbox, TriggerHandle, Verdict};
use crate::sync::Mutex;
use crate::{Binding, Clock, DropReason, Message, Source, Time};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

/// More triggers than this within one wait are dropped and counted.
const MAX_HELD: usize = 10_000;

impl Binding<'_> {
    /// Holds each trigger until every [`Nearest`](crate::Nearest) and
    /// [`Interpolated`](crate::Interpolated) input has a message stamped at or after it, but for no
    /// longer than `limit`. The task is then made with what there is, so a stream that stops only
    /// delays it.
    ///
    /// A trigger waits behind the held ones of its source. One that arrives just as another thread
    /// lets those through may run before them.
    pub fn wait(self, limit: Duration) -> Self {
        self.declare(|declaration| {
            declaration.finally(move |declaration| {
                let Streams {
                    has_reached,
                    watches,
                } = std::mem::take(declaration.shared());
                if watches.is_empty() {
                    declaration.refuse("`wait` needs a `Nearest` or an `Interpolated` parameter");
                }
                let waiter = Arc::new(Waiter {
                    reaction: declaration.timer_handle(),
                    clock: declaration.plant().clock().clone(),
                    limit,
                    has_reached,
                    held: Mutex::default(),
                });
                watches
                    .into_iter()
                    .for_each(|watch| watch(declaration, waiter.clone()));
                declaration.filter(move |cause: &mut Cause| waiter.admit(cause));
            });
        })
    }
}

type HasReached = Box<dyn Fn(Source, Time) -> bool + Send + Sync>;
type Watch = Box<dyn FnOnce(&mut Declaration, Arc<Waiter>)>;

/// A declaration's aligned inputs, in case it has a `wait`.
#[derive(Default)]
struct Streams {
    has_reached: Vec<HasReached>,
    watches: Vec<Watch>,
}

pub(super) fn offer<T: Message>(declaration: &mut Declaration, history: Arc<SinceRewind<T>>) {
    let streams = declaration.shared::<Streams>();
    streams.has_reached.push(Box::new(move |source, moment| {
        history.inspect(source, |messages| {
            messages
                .rev()
                .any(|message| message.stamp() >= Some(moment))
        })
    }));
    streams.watches.push(Box::new(|declaration, waiter| {
        // The input itself has said whether `T` is required.
        declaration.optionally(|declaration| {
            declaration.watch(move |_: &T, outbox| waiter.release(outbox));
        });
    }));
}

struct Waiter {
    reaction: TriggerHandle,
    clock: Clock,
    limit: Duration,
    has_reached: Vec<HasReached>,
    held: Mutex<Held>,
}

#[derive(Default)]
struct Held {
    /// Oldest first. Only the first of each source can go next, so no look is longer than that.
    lanes: BTreeMap<Source, VecDeque<HeldTrigger>>,
    arrivals: u64,
    timer_is_set: bool,
}

struct HeldTrigger {
    cause: Cause,
    /// When its wait is over, in timer time.
    until: Time,
    arrival: u64,
}

impl Held {
    fn len(&self) -> usize {
        self.lanes.values().map(VecDeque::len).sum()
    }

    fn firsts(&self) -> impl Iterator<Item = &HeldTrigger> {
        self.lanes.values().filter_map(VecDeque::front)
    }

    fn push(&mut self, cause: Cause, until: Time) {
        self.arrivals += 1;
        let lane = self.lanes.entry(cause.source()).or_default();
        lane.push_back(HeldTrigger {
            cause,
            until,
            arrival: self.arrivals,
        });
    }
}

impl Waiter {
    fn admit(self: &Arc<Self>, cause: &mut Cause) -> Verdict {
        if cause.is_resumed() {
            return Verdict::Admit;
        }
        cause.stamp_if_missing(|| self.clock.now());
        // Under the lock, so that a co-message either is seen here or finds the trigger held.
        let mut held = self.held.lock();
        let is_first = held
            .firsts()
            .all(|other| other.cause.source() != cause.source());
        if is_first && self.is_ready(cause) {
            return Verdict::Admit;
        }
        if held.len() >= MAX_HELD {
            return Verdict::Drop(DropReason::QueueFull(MAX_HELD));
        }
        let until = self.clock.timer_time() + self.limit;
        held.push(cause.detach(), until);
        if !std::mem::replace(&mut held.timer_is_set, true) {
            drop(held);
            let mut timer = Timer(Some(self.clone()));
            self.reaction
                .schedule(until, move |_, outbox| timer.fire(outbox));
        }
        Verdict::Ignore
    }

    fn is_ready(&self, cause: &Cause) -> bool {
        let reached = |moment| {
            self.has_reached
                .iter()
                .all(|has| has(cause.source(), moment))
        };
        cause.stamp().is_none_or(reached)
    }

    /// Lets through the triggers that are ready or have waited long enough.
    fn release(&self, outbox: &mut Outbox) {
        while let Some(cause) = self.take_next() {
            self.reaction.resume(cause, outbox);
        }
    }

    fn take_next(&self) -> Option<Cause> {
        let mut held = self.held.lock();
        let may_go = |first: &&HeldTrigger| {
            self.is_ready(&first.cause) || first.until <= self.clock.timer_time()
        };
        let next = held
            .firsts()
            .filter(may_go)
            .min_by_key(|first| first.arrival);
        let source = next?.cause.source();
        Some(held.lanes.get_mut(&source)?.pop_front()?.cause)
    }
}

/// Ends the waits that run out. Holds the waiter for as long as it is to fire again.
struct Timer(Option<Arc<Waiter>>);

impl Timer {
    fn fire(&mut self, outbox: &mut Outbox) -> Option<Time> {
        let waiter = self.0.take()?;
        waiter.release(outbox);
        let mut held = waiter.held.lock();
        let next = held.firsts().map(|first| first.until).min();
        held.timer_is_set = next.is_some();
        self.0 = next.map(|_| waiter.clone());
        next
    }
}

/// The plant is draining or the reaction is unbound, so the triggers still held will never run.
impl Drop for Timer {
    fn drop(&mut self) {
        if let Some(waiter) = &self.0 {
            let lost = std::mem::take(&mut *waiter.held.lock()).len();
            if lost > 0 {
                waiter
                    .reaction
                    .count_drops(DropReason::ShuttingDown, lost as u64);
            }
        }
    }
}
