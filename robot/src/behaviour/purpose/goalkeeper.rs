//! The player who stays at the goal.

use nuclear_ros::director::{Pack, Provide, Providers};
use nuclear_ros::{ConfigWords, Configuration, Reactions, Reactor, With, config};
use serde::{Deserialize, Serialize};

use crate::behaviour::geometry::places;
use crate::behaviour::planning::WalkTo;
use crate::behaviour::strategy::{AttackBall, GoTo};
use crate::behaviour::{Activity, Ball, Situation};
use crate::game::Instruction;

/// The task of standing between the ball and the goal, and clearing a ball that comes near.
pub(crate) struct KeepGoal;

/// The values of `behaviour/goalkeeper.yaml`, which explains them.
#[derive(Default, Serialize, Deserialize)]
struct GoalkeeperSettings {
    #[serde(deserialize_with = "config::non_negative")]
    advance: f32,
    #[serde(deserialize_with = "config::non_negative")]
    post_margin: f32,
    #[serde(deserialize_with = "config::non_negative")]
    clear_within: f32,
    #[serde(deserialize_with = "config::non_negative")]
    give_up_beyond: f32,
}

/// Provides [`KeepGoal`].
#[derive(Default)]
pub(crate) struct Goalkeeper {
    settings: Configuration<GoalkeeperSettings>,
    is_clearing: bool,
}

impl Reactor for Goalkeeper {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration("behaviour/goalkeeper.yaml")
            .defaults(include_str!("../../../config/behaviour/goalkeeper.yaml"));
        reactions.provide(Self::keep_goal);
    }
}

impl Goalkeeper {
    fn configure(&mut self, settings: Configuration<GoalkeeperSettings>) {
        self.settings = settings;
    }

    fn keep_goal(
        &mut self,
        _: Provide<KeepGoal>,
        situation: With<Situation>,
    ) -> (Pack<(GoTo, AttackBall)>, Activity) {
        let (settings, field) = (&self.settings, &situation.field);
        let instruction = situation.game.instruction();
        let ball = (situation.ball).filter(|_| instruction != Instruction::TakePosition);

        let margin = match self.is_clearing {
            true => settings.give_up_beyond,
            false => settings.clear_within,
        };
        // A ball that is rolling at the goal is to be blocked, and not chased.
        let is_to_clear = |ball: Ball| {
            places::is_near_own_goal(ball.position, margin, field)
                && field.contains(ball.resting_place, field.ball_diameter)
        };
        self.is_clearing = instruction == Instruction::Play && ball.is_some_and(is_to_clear);
        if self.is_clearing {
            return (Pack::new().task(AttackBall), Activity::Attacking);
        }

        let threat = ball.map(|ball| ball.position).unwrap_or_default();
        let place = places::guard(threat, settings.advance, settings.post_margin, field);
        let activity = match instruction {
            Instruction::TakePosition => Activity::TakingPosition,
            _ => Activity::Guarding,
        };
        (Pack::new().task(GoTo(WalkTo::near(place))), activity)
    }
}
