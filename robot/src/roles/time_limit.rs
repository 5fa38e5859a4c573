//! Ends a run after a set time.

use std::time::Duration;

use nuclear_ros::{PlantHandle, Reactions, Reactor};

/// Stops the plant when this much time has passed on its clock.
pub(super) struct TimeLimit(pub(super) Duration);

impl Reactor for TimeLimit {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::stop).every(self.0).once();
    }
}

impl TimeLimit {
    fn stop(&self, plant: PlantHandle) {
        plant.shutdown();
    }
}
