//! What the paced cases share: a timer that sends numbered messages, and a log of their arrivals.

use crate::Arrivals;
use crate::trial::{self, STOPPED_EARLY};
use nuclear_ros::extend::Output;
use nuclear_ros::{Builder, Message, Reactions, Reactor, Trigger};
use std::sync::mpsc;
use stopwatch::{Plan, now_ns};

/// A small message, which says when it was sent.
#[derive(Message)]
pub struct Stamp {
    /// Which message this is, from 0.
    pub number: u64,
    /// By [`now_ns`].
    pub sent_ns: u64,
}

impl Stamp {
    /// Reads the clock, so make it last.
    #[inline]
    pub fn now(number: u64) -> Self {
        let sent_ns = now_ns();
        Self { number, sent_ns }
    }
}

/// Each period, sends what `make` gives for the next number.
pub struct Ticker<F> {
    plan: Plan,
    make: F,
    sent: u64,
    finished: mpsc::Sender<()>,
}

impl<F: FnMut(u64) -> O, O> Ticker<F> {
    /// Also gives a function that waits until a period after the last message.
    pub fn new(
        plan: Plan,
        make: F,
    ) -> (Self, impl FnOnce() -> Result<(), &'static str> + use<F, O>) {
        let (finished, finish) = mpsc::channel();
        let ticker = Self {
            plan,
            make,
            sent: 0,
            finished,
        };
        (ticker, move || finish.recv().or(Err(STOPPED_EARLY)))
    }

    fn tick(&mut self) -> Option<O> {
        let number = self.sent;
        if number == self.plan.messages() {
            // Nobody is listening after the first time.
            let _ = self.finished.send(());
            return None;
        }
        self.sent += 1;
        Some((self.make)(number))
    }
}

impl<F: FnMut(u64) -> O + Send + Sync + 'static, O: Output> Reactor for Ticker<F> {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::tick).every(self.plan.period());
    }
}

/// Runs `receivers` beside a [`Ticker`]. The plant's shutdown gives stragglers a second.
pub(crate) fn run<O: Output>(
    plan: Plan,
    make: impl FnMut(u64) -> O + Send + Sync + 'static,
    receivers: impl FnOnce(Builder, &Logbook) -> Builder,
) -> Arrivals {
    let logbook = Logbook::new(plan);
    let (ticker, finish) = Ticker::new(plan, make);
    let plant = receivers(trial::plant().install(ticker), &logbook);
    trial::run_during(plant, |_| finish())?;
    Ok(logbook.arrivals())
}

/// Gathers the [`Log`]s of a plant's reactors, which so share nothing while it runs.
pub struct Logbook {
    plan: Plan,
    hand_in: mpsc::Sender<Vec<(u64, u64)>>,
    handed_in: mpsc::Receiver<Vec<(u64, u64)>>,
}

impl Logbook {
    /// An empty one.
    pub fn new(plan: Plan) -> Self {
        let (hand_in, handed_in) = mpsc::channel();
        Self {
            plan,
            hand_in,
            handed_in,
        }
    }

    /// A log with room for every message.
    pub fn log(&self) -> Log {
        Log {
            entries: Vec::with_capacity(self.plan.messages() as usize),
            hand_in: self.hand_in.clone(),
        }
    }

    /// What is in the logs that have been dropped, as a plant's are when it has run.
    pub fn arrivals(self) -> Vec<(u64, u64)> {
        self.handed_in.try_iter().flatten().collect()
    }
}

/// One reactor's figures. They go to the [`Logbook`] when it is dropped.
pub struct Log {
    entries: Vec<(u64, u64)>,
    hand_in: mpsc::Sender<Vec<(u64, u64)>>,
}

impl Log {
    /// Notes how old a message is now.
    #[inline]
    pub fn arrived(&mut self, stamp: &Stamp) {
        self.note(stamp.number, now_ns() - stamp.sent_ns);
    }

    /// Notes the figure of the message with this number.
    pub fn note(&mut self, number: u64, nanoseconds: u64) {
        self.entries.push((number, nanoseconds));
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        // The logbook is gone if the case has failed.
        let _ = self.hand_in.send(std::mem::take(&mut self.entries));
    }
}

/// Logs each [`Stamp`] on entry to its callback.
pub(crate) struct Listener(pub(crate) Log);

impl Reactor for Listener {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::receive);
    }
}

impl Listener {
    fn receive(&mut self, stamp: Trigger<Stamp>) {
        self.0.arrived(&stamp);
    }
}
