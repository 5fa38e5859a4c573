//! A source sends three values and a trigger, and a consumer reads them all in one reaction.
//! A step is one such round, with the consumer's request for the next.

use crate::Samples;
use crate::trial::{self, Timekeeper};
use nuclear_ros::{Message, Reactions, Reactor, Trigger, With};
use stopwatch::Stopwatch;

/// Runs the case.
pub fn run(stopwatch: Stopwatch) -> Samples {
    trial::run(stopwatch, |plant, timekeeper| {
        plant.install(Source).install(Consumer { timekeeper })
    })
}

/// Asks for the round of this number.
#[derive(Message)]
struct Next(u64);

#[derive(Message)]
struct Value<const KIND: usize>(u64);

#[derive(Message)]
struct Round(u64);

struct Source;

impl Reactor for Source {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::send);
    }
}

impl Source {
    fn send(&mut self, next: Trigger<Next>) -> (Value<0>, Value<1>, Value<2>, Round) {
        (Value(next.0), Value(next.0), Value(next.0), Round(next.0))
    }
}

struct Consumer {
    timekeeper: Timekeeper,
}

impl Reactor for Consumer {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(|_: &mut Self| Next(0)).startup();
        reactions.on(Self::consume);
    }
}

impl Consumer {
    fn consume(
        &mut self,
        round: Trigger<Round>,
        first: With<Value<0>>,
        second: With<Value<1>>,
        third: With<Value<2>>,
    ) -> Option<Next> {
        if [first.0, second.0, third.0] != [round.0; 3] {
            self.timekeeper.fail("a co-message was of another round");
            return None;
        }
        let more = self.timekeeper.wants_more(round.0);
        more.then(|| Next(round.0 + 1))
    }
}
