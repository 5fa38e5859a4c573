//! Brings the robot to a stand when the plant is stopping, so that it can sit down from there.

use nuclear_ros::director::{Is, Pack, Provide, Providers, Root, Task};
use nuclear_ros::{Priority, Reactions, Reactor, Stopping, Trigger};

use crate::motion::Stability;
use crate::motion::actuation::NeedsLimbs;
use crate::motion::skill::Idle;

/// Above a walk and a kick, and below the fall reflex.
const PRIORITY: i32 = 2;

/// The task of standing still. It waits for a stand, which pushes a walk to come to one.
struct Halt;

/// Provides [`Halt`], and requests it on [`Stopping`].
pub(crate) struct Halter;

impl Reactor for Halter {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::request).priority(Priority::High);
        reactions
            .provide(Self::stand)
            // Or a kick that waits for the same stand would take them first.
            .needs_legs_and_arms()
            .when(Is::AtLeast, Stability::Standing)
            .and()
            .priority(Priority::High);
    }
}

impl Halter {
    fn request(&self, _: Trigger<Stopping>) -> Root<Halt> {
        Root::with(Task::new(Halt).priority(PRIORITY))
    }

    fn stand(&self, _: Provide<Halt>) -> Pack<(Idle,)> {
        Pack::new().task(Idle)
    }
}
