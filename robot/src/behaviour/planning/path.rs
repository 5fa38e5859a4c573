//! Walking to a pose, round whatever is in the way.

use darwin_field::frame::{Field, Ground};
use darwin_field::{End, Pose};
use nuclear_ros::director::{Pack, Provide, Providers, Stop};
use nuclear_ros::{ConfigWords, Configuration, Reactions, Reactor, Time, With, config};
use serde::{Deserialize, Serialize};

use crate::behaviour::geometry::route::{goal_frame, route};
use crate::behaviour::geometry::steering::{Steering, length};
use crate::behaviour::{Circle, PlannedPath, Situation};
use crate::motion::skill::{Velocity, Walk};

/// The task of walking to a pose, without touching the ball, a goal or another robot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WalkTo {
    pose: Pose<Ground, Field>,
    is_exact: bool,
    ball_berth: f32,
}

impl WalkTo {
    /// Stands once it is near enough.
    pub(crate) fn near(pose: Pose<Ground, Field>) -> Self {
        Self {
            pose,
            is_exact: false,
            ball_berth: 0.0,
        }
    }

    /// Never stops closing in.
    pub(crate) fn exactly(pose: Pose<Ground, Field>) -> Self {
        Self {
            is_exact: true,
            ..Self::near(pose)
        }
    }

    /// Keeps at least this many metres from the ball on the way.
    pub(crate) fn giving_the_ball(self, ball_berth: f32) -> Self {
        Self { ball_berth, ..self }
    }
}

/// The values of `behaviour/path.yaml`, which explains them.
#[derive(Default, Serialize, Deserialize)]
struct PathSettings {
    clearance: Clearance,
    steering: Steering,
    #[serde(deserialize_with = "config::positive")]
    shuffle_within: f32,
    #[serde(deserialize_with = "config::positive")]
    shuffle_until: f32,
    arrival: Arrival,
}

#[derive(Default, Serialize, Deserialize)]
struct Clearance {
    #[serde(deserialize_with = "config::non_negative")]
    ball: f32,
    #[serde(deserialize_with = "config::non_negative")]
    goal: f32,
    #[serde(deserialize_with = "config::non_negative")]
    obstacle: f32,
}

#[derive(Default, Serialize, Deserialize)]
struct Arrival {
    #[serde(deserialize_with = "config::positive")]
    distance: f32,
    #[serde(deserialize_with = "config::positive")]
    angle: f32,
}

/// Provides [`WalkTo`], and emits the [`PlannedPath`].
#[derive(Default)]
pub(crate) struct PathPlanner {
    settings: Configuration<PathSettings>,
    stage: Stage,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Striding,
    Shuffling,
    Arrived,
}

impl Reactor for PathPlanner {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration("behaviour/path.yaml")
            .defaults(include_str!("../../../config/behaviour/path.yaml"));
        reactions.provide(Self::walk_to);
        reactions.on(Self::stop);
    }
}

impl PathPlanner {
    fn configure(&mut self, settings: Configuration<PathSettings>) {
        self.settings = settings;
    }

    fn walk_to(
        &mut self,
        task: Provide<WalkTo>,
        situation: With<Situation>,
    ) -> (Pack<(Walk,)>, PlannedPath) {
        let (robot, time) = (situation.robot, situation.time);
        let circles = self.things_in_the_way(&task, &situation);
        let points = route(robot, task.pose.position(), &circles, &situation.field);
        let turn = (robot.inverse() * task.pose).heading();
        self.stage = self.next_stage(length(&points), turn.abs(), task.is_exact);

        let steering = &self.settings.steering;
        let velocity = match self.stage {
            Stage::Striding => steering.stride(robot, &points),
            Stage::Shuffling => steering.shuffle(robot, &points, task.pose.heading()),
            Stage::Arrived => Velocity::ZERO,
        };
        (
            Pack::new().task(Walk(velocity)),
            PlannedPath { time, points },
        )
    }

    fn stop(&mut self, _: Stop<WalkTo>, time: Time) -> PlannedPath {
        self.stage = Stage::default();
        let points = Vec::new();
        PlannedPath { time, points }
    }

    fn things_in_the_way(&self, task: &WalkTo, situation: &Situation) -> Vec<Circle> {
        let (clearance, field) = (&self.settings.clearance, &situation.field);
        let berth = (field.ball_diameter / 2.0 + clearance.ball).max(task.ball_berth);
        let ball = situation
            .ball
            .map(|ball| Circle::new(ball.resting_place, berth));
        let robots = situation
            .obstacles
            .iter()
            .map(|it| it.grown(clearance.obstacle));

        let ends = [situation.robot.position(), task.pose.position()];
        let is_near = |end: &End| {
            let area = field.length / 2.0 - field.goal_area_length;
            ends.iter().any(|point| end.sign() * point.x > area)
        };
        let goals = End::BOTH.into_iter().filter(is_near);
        let goals = goals.flat_map(|end| goal_frame(field, end));
        let goals = goals.map(|part| part.grown(clearance.goal));
        ball.into_iter().chain(robots).chain(goals).collect()
    }

    /// Each stage is harder to enter than to stay in.
    fn next_stage(&self, distance: f32, turn: f32, is_exact: bool) -> Stage {
        let settings = &self.settings;
        let (shuffle, slack) = match self.stage {
            Stage::Striding => (settings.shuffle_within, 1.0),
            Stage::Shuffling => (settings.shuffle_until, 1.0),
            Stage::Arrived => (settings.shuffle_until, 2.0),
        };
        let arrival = &settings.arrival;
        if !is_exact && distance < slack * arrival.distance && turn < slack * arrival.angle {
            Stage::Arrived
        } else if distance < shuffle {
            Stage::Shuffling
        } else {
            Stage::Striding
        }
    }
}
