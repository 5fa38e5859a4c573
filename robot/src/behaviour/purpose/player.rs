//! The root of the tree: what every player does, whatever its position.

use darwin_field::frame::{Field, Ground};
use darwin_field::{Dimensions, Pose};
use nuclear_ros::director::{Is, Pack, Provide, Providers, Root};
use nuclear_ros::{ConfigWords, Configuration, Reactions, Reactor, Time, Trigger, config};
use serde::{Deserialize, Serialize};

use super::{KeepGoal, ScoreGoals};
use crate::behaviour::planning::WalkTo;
use crate::behaviour::strategy::{FindSelf, GoTo, StandStill};
use crate::behaviour::{Activity, GoalPose, Situation};
use crate::game::Instruction;
use crate::motion::Stability;

/// The task of playing soccer.
struct Play;

/// A player's part in the team.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Position {
    /// It goes for the ball anywhere on the field.
    #[default]
    Striker,
    /// It stays at its goal.
    Goalkeeper,
}

/// The values of `behaviour/errand.yaml`, which explains them.
#[derive(Default, Serialize, Deserialize)]
struct ErrandSettings {
    #[serde(deserialize_with = "config::positive")]
    distance: f32,
    #[serde(deserialize_with = "config::positive")]
    angle: f32,
    #[serde(deserialize_with = "config::positive")]
    patience: f32,
}

/// Obeys the referee first, then makes sure of its pose, then follows a [`GoalPose`], and otherwise
/// plays its position.
#[derive(Default)]
pub(crate) struct Player {
    position: Position,
    settings: Configuration<ErrandSettings>,
    field: Dimensions,
    errand: Option<Errand>,
}

struct Errand {
    pose: Pose<Ground, Field>,
    given_at: Time,
}

type Choice = Pack<(StandStill, FindSelf, GoTo, ScoreGoals, KeepGoal)>;

impl Reactor for Player {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration("behaviour/errand.yaml")
            .defaults(include_str!("../../../config/behaviour/errand.yaml"));
        reactions
            .on(Self::configure_field)
            .configuration_of::<Dimensions>();
        reactions.on(Self::request).startup();
        reactions.on(Self::take_errand).keep_newest(1);
        // A fall ends every strategy, and each begins afresh once the robot is up.
        reactions
            .provide(Self::play)
            .when(Is::AtLeast, Stability::Committed);
    }
}

impl Player {
    /// A player in this position.
    pub(crate) fn new(position: Position) -> Self {
        Self {
            position,
            ..Self::default()
        }
    }

    fn configure(&mut self, settings: Configuration<ErrandSettings>) {
        self.settings = settings;
    }

    fn configure_field(&mut self, field: Configuration<Dimensions>) {
        self.field = *field;
    }

    fn request(&self) -> Root<Play> {
        Root::request(Play)
    }

    /// The trigger is optional because a plant without ROS has no source of it.
    fn take_errand(&mut self, goal: Option<Trigger<GoalPose>>, given_at: Time) {
        let Some(GoalPose(pose)) = goal.as_deref().copied() else {
            return;
        };
        if self.field.contains(pose.position(), self.field.border) && pose.heading().is_finite() {
            self.errand = Some(Errand { pose, given_at });
        } else {
            tracing::warn!("a goal pose must be on the carpet, so {pose:?} is ignored");
        }
    }

    fn play(
        &mut self,
        _: Provide<Play>,
        situation: Option<Trigger<Situation>>,
    ) -> (Choice, Option<Activity>) {
        let pack = Pack::new();
        let Some(situation) = situation else {
            return (pack, None);
        };
        self.end_errand_if_over(&situation);
        if situation.game.instruction() == Instruction::Stand {
            return (pack.task(StandStill), Some(Activity::Waiting));
        }
        if !situation.is_sure {
            return (pack.task(FindSelf), Some(Activity::FindingItself));
        }
        if let Some(errand) = &self.errand {
            let go = GoTo(WalkTo::near(errand.pose));
            return (pack.task(go), Some(Activity::OnErrand));
        }
        match self.position {
            Position::Striker => (pack.task(ScoreGoals), None),
            Position::Goalkeeper => (pack.task(KeepGoal), None),
        }
    }

    fn end_errand_if_over(&mut self, situation: &Situation) {
        let Some(Errand { pose, given_at }) = self.errand else {
            return;
        };
        let left = situation.robot.inverse() * pose;
        let has_arrived = situation.stability == Stability::Standing
            && left.position().coords.norm() < self.settings.distance
            && left.heading().abs() < self.settings.angle;
        if has_arrived {
            tracing::info!("arrived at {pose:?}");
            self.errand = None;
        } else if situation.seconds_since(given_at) > self.settings.patience {
            tracing::warn!("could not reach {pose:?} in time, and plays on");
            self.errand = None;
        }
    }
}
