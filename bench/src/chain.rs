//! A count goes round a ring of eight reactors. A step is one hop.

use crate::Samples;
use crate::trial::{self, Timekeeper};
use nuclear_ros::{Builder, Message, Reactions, Reactor, Trigger};
use stopwatch::Stopwatch;

/// Runs the case.
pub fn run(stopwatch: Stopwatch) -> Samples {
    trial::run(stopwatch, |plant, timekeeper| {
        install_relays(plant.install(Head { timekeeper }))
    })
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
}

impl Reactor for Head {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::start).startup();
        reactions.on(Self::relay);
    }
}

impl Head {
    fn start(&mut self) -> Count<0> {
        Count(0)
    }

    fn relay(&mut self, count: Trigger<Count<0>>) -> Option<Count<1>> {
        let more = self.timekeeper.wants_more(count.0);
        more.then(|| Count(count.0 + 1))
    }
}

struct Relay<const STAGE: usize, const NEXT: usize>;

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
