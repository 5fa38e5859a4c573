//! The player who goes for the ball.

use darwin_field::Pose;
use darwin_field::frame::{Field, Ground};
use nuclear_ros::director::{Pack, Provide, Providers};
use nuclear_ros::{ConfigWords, Configuration, Reactions, Reactor, With, config};
use serde::{Deserialize, Serialize};

use crate::behaviour::geometry::places;
use crate::behaviour::planning::WalkTo;
use crate::behaviour::strategy::{AttackBall, FindBall, GoTo, StandStill};
use crate::behaviour::{Activity, Situation};
use crate::game::Instruction;
use crate::team::Duty;

/// The task of playing as a striker.
pub(crate) struct ScoreGoals;

/// The values of `behaviour/striker.yaml`, which explains them.
#[derive(Default, Serialize, Deserialize)]
struct StrikerSettings {
    #[serde(deserialize_with = "config::positive")]
    support_distance: f32,
    #[serde(deserialize_with = "config::non_negative")]
    support_berth: f32,
}

/// Provides [`ScoreGoals`].
#[derive(Default)]
pub(crate) struct Striker {
    settings: Configuration<StrikerSettings>,
}

impl Reactor for Striker {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration("behaviour/striker.yaml")
            .defaults(include_str!("../../../config/behaviour/striker.yaml"));
        reactions.provide(Self::score_goals);
    }
}

impl Striker {
    fn configure(&mut self, settings: Configuration<StrikerSettings>) {
        self.settings = settings;
    }

    fn score_goals(
        &self,
        _: Provide<ScoreGoals>,
        situation: With<Situation>,
    ) -> (Pack<(GoTo, StandStill, FindBall, AttackBall)>, Activity) {
        let (pack, game) = (Pack::new(), situation.game);
        match (game.instruction(), situation.ball, situation.duty) {
            (Instruction::TakePosition, ..) => {
                let go = GoTo(WalkTo::near(kick_off_place(&situation)));
                (pack.task(go), Activity::TakingPosition)
            }
            (Instruction::Play, None, _) => (pack.task(FindBall), Activity::Searching),
            (Instruction::Play, Some(_), Duty::Attack) => {
                (pack.task(AttackBall), Activity::Attacking)
            }
            // At the opponents' kick-off it is in place already.
            (Instruction::KeepAway, ..) if game.set_play.is_none() => {
                (pack.task(StandStill), Activity::Waiting)
            }
            (Instruction::Play | Instruction::KeepAway, Some(ball), _) => {
                let (robot, distance) =
                    (situation.robot.position(), self.settings.support_distance);
                let place = places::support(robot, ball.resting_place, distance, &situation.field);
                let go = GoTo(WalkTo::near(place).giving_the_ball(self.settings.support_berth));
                (pack.task(go), Activity::Supporting)
            }
            (Instruction::KeepAway | Instruction::Stand, ..) => {
                (pack.task(StandStill), Activity::Waiting)
            }
        }
    }
}

fn kick_off_place(situation: &Situation) -> Pose<Ground, Field> {
    let [right, left] = situation.field.support_places();
    match situation.duty {
        Duty::Attack => situation.field.kick_off_place(),
        Duty::Support if situation.robot.position().y < 0.0 => right,
        Duty::Support => left,
    }
}
