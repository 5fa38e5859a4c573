//! Sensing as a reactor.

use darwin_body::URDF;
use nuclear_ros::{ConfigWords, Configuration, Message, Priority, Reactions, Reactor, Trigger};

use super::{Estimator, SensingSettings, Sensors};
use crate::platform::Readings;

/// The body that [`Sensors`] are of. It is emitted once, at the start.
#[derive(Clone, Copy, Debug, Message)]
pub struct Description {
    /// Its links and joints.
    pub urdf: &'static str,
}

/// Turns each cycle's [`Readings`] into [`Sensors`].
#[derive(Default)]
pub struct Sensing {
    estimator: Estimator,
    settings: Configuration<SensingSettings>,
}

impl Reactor for Sensing {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration_of::<SensingSettings>();
        reactions.on(Self::describe).startup();
        // The fall reflex waits for this.
        reactions.on(Self::sense).priority(Priority::Realtime);
    }
}

impl Sensing {
    fn configure(&mut self, settings: Configuration<SensingSettings>) {
        self.settings = settings;
    }

    fn describe(&self) -> Description {
        Description { urdf: URDF }
    }

    fn sense(&mut self, readings: Trigger<Readings>) -> Option<Sensors> {
        self.estimator.update(&readings, &self.settings)
    }
}
