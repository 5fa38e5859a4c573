//! A thread outside the plant sends a small message. A sample is its age on entry to a reactor.

use crate::paced::{Listener, Logbook, Stamp};
use crate::{Arrivals, trial};
use nuclear_ros::{Builder, Reactions, Reactor};
use std::sync::mpsc;
use std::thread;
use stopwatch::Plan;

/// Runs the case with workers that sleep between messages.
pub fn run(plan: Plan) -> Arrivals {
    run_on(trial::plant(), plan)
}

/// Runs it with a worker that spins until the next message, even if that is very late.
pub fn run_spinning(plan: Plan) -> Arrivals {
    run_on(trial::plant().spin(plan.period() * 10), plan)
}

fn run_on(plant: Builder, plan: Plan) -> Arrivals {
    let logbook = Logbook::new(plan);
    let stamps = plant.emitter();
    let (started, start) = mpsc::channel();
    let plant = plant.install(Listener(logbook.log()));
    trial::run_during(plant.install(Starter(started)), move |_| {
        start.recv().or(Err(trial::STOPPED_EARLY))?;
        for number in 0..plan.messages() {
            stamps.send(Stamp::now(number));
            thread::sleep(plan.period());
        }
        Ok(())
    })?;
    Ok(logbook.arrivals())
}

/// Tells the sender when the plant has started.
struct Starter(mpsc::Sender<()>);

impl Reactor for Starter {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(|this: &mut Self| this.0.send(())).startup();
    }
}
