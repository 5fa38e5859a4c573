//! A timer's reaction sends a small message. A sample is its age on entry to another reactor.

use crate::Arrivals;
use crate::paced::{self, Listener, Stamp};
use stopwatch::Plan;

/// Runs the case.
pub fn run(plan: Plan) -> Arrivals {
    paced::run(plan, Stamp::now, |plant, logbook| {
        plant.install(Listener(logbook.log()))
    })
}
