//! A built plant.

use super::signals::Signals;
use super::{Builder, PlantHandle, RunError, SteppedPlant, threaded};

/// Holds reactors, routes their messages and runs their reactions.
///
/// ```
/// use nuclear_ros::{Message, PlantHandle, PowerPlant, Reactions, Reactor, Trigger};
///
/// #[derive(Message)]
/// struct Greeting(&'static str);
///
/// struct Greeter;
///
/// impl Reactor for Greeter {
///     fn install(&mut self, reactions: &mut Reactions<Self>) {
///         reactions.on(Self::greet).startup();
///         reactions.on(Self::listen);
///     }
/// }
///
/// impl Greeter {
///     fn greet(&self) -> Greeting {
///         Greeting("hello")
///     }
///
///     fn listen(&self, greeting: Trigger<Greeting>, plant: PlantHandle) {
///         println!("{}", greeting.0);
///         plant.shutdown();
///     }
/// }
///
/// PowerPlant::builder().install(Greeter).run()?;
/// # Ok::<(), nuclear_ros::RunError>(())
/// ```
#[derive(Debug)]
pub struct PowerPlant {
    handle: PlantHandle,
    /// From before the first reactor is installed until the last is dropped, so that no signal cuts
    /// either short.
    _signals: Option<Signals>,
}

impl PowerPlant {
    /// Starts describing a plant.
    pub fn builder() -> Builder {
        Builder::new()
    }

    pub(super) fn new(handle: PlantHandle) -> Result<Self, RunError> {
        let signals = handle
            .0
            .settings
            .handle_signals
            .then(|| Signals::stop(&handle));
        Ok(Self {
            _signals: signals.transpose()?,
            handle,
        })
    }

    /// The handle, to stop the plant from another thread or to look at its graph.
    pub fn handle(&self) -> &PlantHandle {
        &self.handle
    }

    /// Runs the plant until it has shut down, then drops its reactors.
    ///
    /// On a virtual clock this thread runs all tasks, as fast as it can.
    pub fn run(self) -> Result<(), RunError> {
        let plant = &self.handle.0;
        if plant.clock.is_simulated() {
            return SteppedPlant::start(self).run();
        }
        let result = threaded::run(plant);
        drop(self);
        result
    }
}

impl Drop for PowerPlant {
    fn drop(&mut self) {
        self.handle.0.dismantle();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Probe, Stopping};
    use std::sync::Arc;

    #[test]
    fn a_plant_that_has_run_is_freed() {
        let builder = PowerPlant::builder().install(Probe::<Stopping>::new());
        let stepped = builder.stepped().unwrap();
        let plant = Arc::downgrade(&stepped.handle().0);
        stepped.shutdown().unwrap();
        assert_eq!(plant.strong_count(), 0);
    }
}
