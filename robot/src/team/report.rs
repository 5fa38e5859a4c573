//! What team-mates tell each other.

use std::time::Duration;

use nuclear_ros::Time;
use serde::{Deserialize, Serialize};

use crate::game::Player;
use crate::localisation::{BallEstimate, RobotPose};

/// One robot's view. A field that is added needs `#[serde(default)]`, for mates that lack it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct TeamReport {
    pub(super) player: Player,
    pub(super) claim: Option<Claim>,
    pub(super) ball: Option<SharedBall>,
}

/// An offer to attack, from a robot that sees the ball and is free to go for it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Claim {
    /// In metres.
    pub(super) effort: f32,
    pub(super) is_attacking: bool,
}

/// The ball in the field's frame, which team-mates have in common.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct SharedBall {
    pub(super) x: f32,
    pub(super) y: f32,
    pub(super) deviation: f32,
    /// An age and not a time, since the robots' clocks differ.
    pub(super) age: Duration,
}

impl SharedBall {
    /// A robot that is unsure of its pose would put the ball in the wrong place, and shares none.
    pub(super) fn new(pose: &RobotPose, ball: &BallEstimate, now: Time) -> Option<Self> {
        let position = pose.odometry_to_field * ball.position;
        pose.is_certain.then(|| Self {
            x: position.x,
            y: position.y,
            deviation: ball.deviation,
            age: now - ball.seen_at,
        })
    }
}

impl TeamReport {
    /// Drops what holds a NaN or an infinity, so that one robot's fault stays its own.
    pub(super) fn finite(self) -> Self {
        let is_finite = |ball: &SharedBall| (ball.x + ball.y + ball.deviation).is_finite();
        Self {
            player: self.player,
            claim: self.claim.filter(|claim| claim.effort.is_finite()),
            ball: self.ball.filter(is_finite),
        }
    }
}
