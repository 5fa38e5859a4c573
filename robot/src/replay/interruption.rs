//! Ctrl-C in a run on the virtual clock that is being recorded.

use nuclear_ros::{BuildError, PlantHandle, PowerPlant, Priority, Reactions, Reactor};

use crate::platform::CYCLE;

/// Passes a signal on when the plant has settled. Otherwise it would stop the plant between any two
/// tasks, and no replay could find that place again.
pub(crate) struct Interruption {
    /// It never runs, and only takes the signals in the robot's stead.
    listener: PowerPlant,
}

impl Reactor for Interruption {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        let pass_on = reactions.on(Self::pass_on).every(CYCLE);
        pass_on.priority(Priority::Idle);
    }
}

impl Interruption {
    /// Its plant must be built [without signals](nuclear_ros::Builder::without_signals).
    pub(crate) fn new() -> Result<Self, BuildError> {
        let listener = PowerPlant::builder().build()?;
        Ok(Self { listener })
    }

    fn pass_on(&self, plant: PlantHandle) {
        if self.listener.handle().is_stopping() {
            plant.shutdown();
        }
    }
}
