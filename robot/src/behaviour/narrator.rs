//! Says in the log what the robot is doing.

use darwin_field::End;
use nuclear_ros::{Reactions, Reactor, Stopping, Trigger, With};

use super::{Activity, Situation};
use crate::motion::Stability;

/// Logs each change of [`Activity`], and each find, loss, kick and fall.
#[derive(Default)]
pub(crate) struct Narrator {
    activity: Option<Activity>,
    stability: Option<Stability>,
    has_ball: bool,
}

impl Reactor for Narrator {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::tell_activity);
        reactions.on(Self::tell_events);
    }
}

impl Narrator {
    fn tell_activity(&mut self, activity: Trigger<Activity>) {
        if self.activity.replace(*activity) == Some(*activity) {
            return;
        }
        let words = match *activity {
            Activity::Waiting => "standing still, as the rules demand",
            Activity::FindingItself => "looking around to work out where it is",
            Activity::OnErrand => "walking to the goal pose",
            Activity::TakingPosition => "walking to its place for the kick-off",
            Activity::Searching => "looking for the ball",
            Activity::Attacking => "going for the ball",
            Activity::Supporting => "leaving the ball to another",
            Activity::Guarding => "guarding the goal",
        };
        tracing::info!("{words}");
    }

    fn tell_events(&mut self, situation: Trigger<Situation>, stopping: Option<With<Stopping>>) {
        // Sitting down at the end is no part of the game.
        if stopping.is_some() {
            return;
        }
        let had_ball = std::mem::replace(&mut self.has_ball, situation.ball.is_some());
        match situation.ball {
            Some(ball) if !had_ball => {
                let distance = situation.distance_to(ball.position);
                tracing::info!("found the ball, {distance:.1} m away");
            }
            None if had_ball && situation.is_ball_out => tracing::info!("the ball is out of play"),
            None if had_ball => tracing::info!("lost the ball"),
            _ => {}
        }

        if self.stability.replace(situation.stability) == Some(situation.stability) {
            return;
        }
        match situation.stability {
            Stability::Committed => {
                let distance = situation.distance_to(situation.field.goal(End::Opponents));
                tracing::info!("kicks, {distance:.1} m from the goal");
            }
            Stability::Falling => tracing::info!("falling"),
            Stability::Down => tracing::info!("getting up"),
            Stability::Walking | Stability::Standing => {}
        }
    }
}
