//! Walks in a straight line.

use nuclear_ros::director::{Pack, Provide, Providers, Root};
use nuclear_ros::{Reactions, Reactor, With};

use crate::motion::skill::{Velocity, Walk};
use crate::sensing::Sensors;

/// The turn, in radians a second, for each radian off course.
const STEERING: f32 = 1.0;
/// More would slow the walk noticeably.
const MOST_TURN: f32 = 0.3;

struct WalkStraight;

/// Walks at full speed in the direction that the robot faced at the start.
pub struct StraightWalker;

impl Reactor for StraightWalker {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::set_off).startup();
        reactions.provide(Self::steer).and().at_rate(10.0);
    }
}

impl StraightWalker {
    fn set_off(&self) -> Root<WalkStraight> {
        Root::request(WalkStraight)
    }

    fn steer(&self, _: Provide<WalkStraight>, sensors: Option<With<Sensors>>) -> Pack<(Walk,)> {
        let heading = sensors.map_or(0.0, |sensors| sensors.heading());
        Pack::new().task(Walk(Velocity {
            forward: f32::MAX,
            left: 0.0,
            turn: (-STEERING * heading).clamp(-MOST_TURN, MOST_TURN),
        }))
    }
}
