//! A count goes round a ring of eight reactors. A step is one hop.

use crate::Samples;
use crate::trial::{self, Timekeeper};
use nuclear_ros::{Builder, Message, PlantHandle, Reactions, Reactor, Trigger};
use std::marker::PhantomData;
use stopwatch::Stopwatch;

/// What a message carries beside its count.
///
/// `()` makes it plain data, whose memory a route uses again. An empty `Vec` gives it a destructor,
/// so that each message is allocated.
pub trait Cargo: Default + Send + Sync + 'static {}

impl Cargo for () {}
impl Cargo for Vec<u8> {}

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
    run_with::<()>(stopwatch, Statistics::Off)
}

/// Runs a variation of the case.
pub fn run_with<C: Cargo>(stopwatch: Stopwatch, statistics: Statistics) -> Samples {
    trial::run(stopwatch, |plant, timekeeper| {
        let cargo = PhantomData::<C>;
        install_relays::<C>(plant.install(Head {
            timekeeper,
            statistics,
            cargo,
        }))
    })
}

/// Installs the stages that take `Count<1>` round to `Count<0>`.
pub(crate) fn install_relays<C: Cargo>(plant: Builder) -> Builder {
    plant
        .install(Relay::<1, 2, C>(PhantomData))
        .install(Relay::<2, 3, C>(PhantomData))
        .install(Relay::<3, 4, C>(PhantomData))
        .install(Relay::<4, 5, C>(PhantomData))
        .install(Relay::<5, 6, C>(PhantomData))
        .install(Relay::<6, 7, C>(PhantomData))
        .install(Relay::<7, 0, C>(PhantomData))
}

/// The hops so far, on their way to a stage.
#[derive(Message)]
pub(crate) struct Count<const STAGE: usize, C = ()>(u64, C);

/// The first stage, which starts the ring, times it and ends it.
struct Head<C> {
    timekeeper: Timekeeper,
    statistics: Statistics,
    cargo: PhantomData<C>,
}

impl<C: Cargo> Reactor for Head<C> {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::start).startup();
        reactions.on(Self::relay);
    }
}

impl<C: Cargo> Head<C> {
    fn start(&mut self, plant: PlantHandle) -> Count<0, C> {
        if self.statistics == Statistics::SwitchedOff {
            let _observer = plant.observe(|_| ());
            plant.set_measuring(true);
        }
        plant.set_measuring(self.statistics == Statistics::On);
        Count(0, C::default())
    }

    fn relay(&mut self, count: Trigger<Count<0, C>>) -> Option<Count<1, C>> {
        let more = self.timekeeper.wants_more(count.0);
        more.then(|| Count(count.0 + 1, C::default()))
    }
}

struct Relay<const STAGE: usize, const NEXT: usize, C>(PhantomData<C>);

impl<const STAGE: usize, const NEXT: usize, C: Cargo> Reactor for Relay<STAGE, NEXT, C> {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::relay);
    }
}

impl<const STAGE: usize, const NEXT: usize, C: Cargo> Relay<STAGE, NEXT, C> {
    fn relay(&mut self, count: Trigger<Count<STAGE, C>>) -> Count<NEXT, C> {
        Count(count.0 + 1, C::default())
    }
}
