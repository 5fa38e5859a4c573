//! Eight rings of two reactors run at once, with a message on each. A step is one hop of any ring.

use crate::Samples;
use crate::trial::{self, STOPPED_EARLY};
use nuclear_ros::{Builder, Message, Reactions, Reactor, Trigger};
use std::sync::mpsc;
use stopwatch::{Plan, RINGS, now_ns, throughput_samples};

/// Where a ring hands in its notes when it has done all its hops.
type HandIn = mpsc::Sender<Vec<u64>>;

/// Runs the case on this many workers.
pub fn run(plan: Plan, workers: usize) -> Samples {
    let rings: [fn(Builder, Plan, HandIn) -> Builder; RINGS] = [
        ring::<0>, ring::<1>, ring::<2>, ring::<3>, ring::<4>, ring::<5>, ring::<6>, ring::<7>,
    ];
    let (hand_in, handed_in) = mpsc::channel();
    let plant = trial::plant().workers(workers);
    let plant = rings
        .into_iter()
        .fold(plant, move |plant, ring| ring(plant, plan, hand_in.clone()));
    let notes: Vec<_> = trial::run_during(plant, move |_| {
        let notes = (0..RINGS).map(|_| handed_in.recv().or(Err(STOPPED_EARLY)));
        notes.collect()
    })?;
    Ok(throughput_samples(plan, notes.concat()))
}

fn ring<const RING: usize>(plant: Builder, plan: Plan, hand_in: HandIn) -> Builder {
    let server = Server::<RING> {
        plan,
        notes: Vec::with_capacity(plan.warm_up + plan.samples + 1),
        hand_in,
    };
    plant.install(server).install(Returner::<RING>)
}

/// The ring's hops so far.
#[derive(Message)]
struct Ping<const RING: usize>(u64);

#[derive(Message)]
struct Pong<const RING: usize>(u64);

/// Starts a ring, notes the clock after each sample's share of hops, and ends it.
struct Server<const RING: usize> {
    plan: Plan,
    notes: Vec<u64>,
    hand_in: HandIn,
}

impl<const RING: usize> Reactor for Server<RING> {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(|_: &mut Self| Pong::<RING>(0)).startup();
        reactions.on(Self::serve);
    }
}

impl<const RING: usize> Server<RING> {
    fn serve(&mut self, hops: Trigger<Pong<RING>>) -> Option<Ping<RING>> {
        if hops.0 >= self.notes.len() as u64 * self.plan.steps {
            self.notes.push(now_ns());
            if self.notes.len() > self.plan.warm_up + self.plan.samples {
                // Nobody is listening if the trial has ended already.
                let _ = self.hand_in.send(std::mem::take(&mut self.notes));
                return None;
            }
        }
        Some(Ping(hops.0 + 1))
    }
}

struct Returner<const RING: usize>;

impl<const RING: usize> Reactor for Returner<RING> {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::give_back);
    }
}

impl<const RING: usize> Returner<RING> {
    fn give_back(&mut self, hops: Trigger<Ping<RING>>) -> Pong<RING> {
        Pong(hops.0 + 1)
    }
}
