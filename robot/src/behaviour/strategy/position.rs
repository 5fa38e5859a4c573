//! Being in a place, with an eye on the ball.

use nuclear_ros::director::{Pack, Provide, Providers};
use nuclear_ros::{Reactions, Reactor};

use crate::behaviour::planning::{WalkTo, WatchBall};
use crate::motion::skill::{Velocity, Walk};

/// The task of walking somewhere, and standing there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GoTo(pub(crate) WalkTo);

/// The task of moving nothing but the head.
pub(crate) struct StandStill;

/// Provides [`GoTo`] and [`StandStill`].
pub(crate) struct Positioner;

impl Reactor for Positioner {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.provide(Self::go_to);
        reactions.provide(Self::stand_still);
    }
}

impl Positioner {
    fn go_to(&self, task: Provide<GoTo>) -> Pack<(WalkTo, WatchBall)> {
        Pack::new().task(task.0).task(WatchBall)
    }

    fn stand_still(&self, _: Provide<StandStill>) -> Pack<(Walk, WatchBall)> {
        Pack::new().task(Walk(Velocity::ZERO)).task(WatchBall)
    }
}
