//! Walks as a person or another program commands.

use std::time::Duration;

use nuclear_ros::director::Root;
use nuclear_ros::{Message, Reactions, Reactor, Trigger};

use crate::motion::skill::{Velocity, Walk};

/// How long a command holds, so that the robot stops when its sender does.
const EXPIRY: Duration = Duration::from_millis(500);

/// A velocity from outside, not yet checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Message)]
pub struct VelocityCommand(pub Velocity);

impl VelocityCommand {
    fn checked(&self) -> Option<Velocity> {
        Some(self.0).filter(|velocity| velocity.is_finite())
    }
}

/// Obeys each [`VelocityCommand`] for half a second, and otherwise stands.
#[derive(Default)]
pub struct Teleop {
    refused: u64,
}

impl Reactor for Teleop {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::stand).named("start").startup();
        reactions.on(Self::obey).keep_newest(1);
        reactions
            .on(Self::stand)
            .watchdog_where(EXPIRY, |command: &VelocityCommand| {
                command.checked().is_some()
            });
    }
}

impl Teleop {
    fn obey(&mut self, command: Trigger<VelocityCommand>) -> Option<Root<Walk>> {
        let velocity = command.checked();
        if velocity.is_none() {
            self.refused += 1;
            if self.refused.is_power_of_two() {
                let (command, count) = (command.0, self.refused);
                tracing::warn!(
                    "a velocity must be finite, so {command:?} is ignored ({count} so far)"
                );
            }
        }
        velocity.map(|velocity| Root::request(Walk(velocity)))
    }

    fn stand(&self) -> Root<Walk> {
        Root::request(Walk(Velocity::ZERO))
    }
}
