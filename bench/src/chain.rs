//! A count goes round a ring of eight reactors. A step is one hop.

use crate::Samples;
use crate::trial::{self, Timekeeper};
use nuclear_ros::statistics::Measuring;
use nuclear_ros::{Builder, Message, PlantHandle, Reactions, Reactor, Trigger, With};
use stopwatch::Stopwatch;

/// Whether the plant fills its histograms.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Statistics {
    /// Never, as by default.
    Off,
    /// Throughout.
    On,
    /// They and an observer were switched on, and off again.
    SwitchedOff,
}

/// Runs the case.
pub fn run(stopwatch: Stopwatch) -> Samples {
    run_with(stopwatch, Statistics::Off)
}

/// Runs it with statistics.
pub fn run_with(stopwatch: Stopwatch, statistics: Statistics) -> Samples {
    trial::run(stopwatch, |plant, timekeeper| {
        ring(plant, timekeeper, statistics)
    })
}

/// Runs it with each message kept as a co-message too, so that its memory cannot serve the next.
pub fn run_allocating(stopwatch: Stopwatch) -> Samples {
    trial::run(stopwatch, |plant, timekeeper| {
        ring(plant, timekeeper, Statistics::Off).install(Reader)
    })
}

/// Runs it among the other reactors that `install` adds.
pub fn run_among(stopwatch: Stopwatch, install: impl FnOnce(Builder) -> Builder) -> Samples {
    run_through(stopwatch, |plant| install(install_relays(plant)))
}

/// Runs another ring, whose relays take stage 1 round to stage 0.
pub fn run_through(stopwatch: Stopwatch, relays: impl FnOnce(Builder) -> Builder) -> Samples {
    trial::run(stopwatch, |plant, timekeeper| {
        relays(plant.install(Head::new(timekeeper, Statistics::Off)))
    })
}

fn ring(plant: Builder, timekeeper: Timekeeper, statistics: Statistics) -> Builder {
    install_relays(plant.install(Head::new(timekeeper, statistics)))
}

/// Installs the stages that take `Count<1>` round to `Count<0>`.
pub(crate) fn install_relays(plant: Builder) -> Builder {
    plant
        .install(Relay::<1, 2>)
        .install(Relay::<2, 3>)
        .install(Relay::<3, 4>)
        .install(Relay::<4, 5>)
        .install(Relay::<5, 6>)
        .install(Relay::<6, 7>)
        .install(Relay::<7, 0>)
}

/// The hops so far, on their way to a stage.
#[derive(Message)]
pub(crate) struct Count<const STAGE: usize>(u64);

/// The first stage, which starts the ring, times it and ends it.
struct Head {
    timekeeper: Timekeeper,
    statistics: Statistics,
    _measuring: Option<Measuring>,
}

impl Reactor for Head {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::start).startup();
        reactions.on(Self::relay);
    }
}

impl Head {
    fn new(timekeeper: Timekeeper, statistics: Statistics) -> Self {
        Self {
            timekeeper,
            statistics,
            _measuring: None,
        }
    }

    fn start(&mut self, plant: PlantHandle) -> Count<0> {
        match self.statistics {
            Statistics::Off => {}
            Statistics::On => self._measuring = Some(plant.measure()),
            Statistics::SwitchedOff => drop((plant.observe(|_| ()), plant.measure())),
        }
        Count(0)
    }

    fn relay(&mut self, count: Trigger<Count<0>>) -> Option<Count<1>> {
        let more = self.timekeeper.wants_more(count.0);
        more.then(|| Count(count.0 + 1))
    }
}

/// A stage that sends on the count plus one.
pub struct Relay<const STAGE: usize, const NEXT: usize>;

impl<const STAGE: usize, const NEXT: usize> Reactor for Relay<STAGE, NEXT> {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::relay);
    }
}

impl<const STAGE: usize, const NEXT: usize> Relay<STAGE, NEXT> {
    fn relay(&mut self, count: Trigger<Count<STAGE>>) -> Count<NEXT> {
        Count(count.0 + 1)
    }
}

/// Reads every stage's message as a co-message, which makes the plant store them.
struct Reader;

impl Reactor for Reader {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::read::<0, 1, 2, 3>).shutdown();
        reactions.on(Self::read::<4, 5, 6, 7>).shutdown();
    }
}

impl Reader {
    fn read<const A: usize, const B: usize, const C: usize, const D: usize>(
        &self,
        _: With<Count<A>>,
        _: With<Count<B>>,
        _: With<Count<C>>,
        _: With<Count<D>>,
    ) {
    }
}
