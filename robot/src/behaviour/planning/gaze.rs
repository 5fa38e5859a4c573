//! Where to point the camera.

use std::f32::consts::PI;

use darwin_body::Vector;
use darwin_field::{End, wrap_angle};
use nuclear_ros::director::{Pack, Provide, Providers, Start};
use nuclear_ros::{ConfigWords, Configuration, Reactions, Reactor, Time, With, config};
use serde::{Deserialize, Serialize};

use crate::behaviour::geometry::{bearing, towards};
use crate::behaviour::{Ball, Situation};
use crate::motion::skill::Look;

/// The task of sweeping the camera over all that the neck can reach, far and near.
pub(crate) struct LookAround;

/// The task of following the ball, with glances at the field. Without a ball it looks around.
pub(crate) struct WatchBall;

/// The values of `behaviour/gaze.yaml`, which explains them.
#[derive(Default, Serialize, Deserialize)]
struct GazeSettings {
    sweep: Vec<Fixation>,
    #[serde(deserialize_with = "config::positive")]
    dwell: f32,
    #[serde(deserialize_with = "config::fraction")]
    above_ball: f32,
    #[serde(deserialize_with = "config::fraction")]
    least_down: f32,
    #[serde(deserialize_with = "config::positive")]
    ball_patience: f32,
    glance: GlanceSettings,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Fixation {
    left: f32,
    down: f32,
}

#[derive(Default, Serialize, Deserialize)]
struct GlanceSettings {
    #[serde(deserialize_with = "config::positive")]
    every: f32,
    #[serde(deserialize_with = "config::non_negative")]
    lasts: f32,
    #[serde(deserialize_with = "config::non_negative")]
    aside: f32,
    #[serde(deserialize_with = "config::non_negative")]
    least_ball_distance: f32,
    #[serde(deserialize_with = "config::non_negative")]
    most_ball_speed: f32,
}

impl GazeSettings {
    fn check(&self) -> Result<(), &'static str> {
        let is_in_radians = |it: &Fixation| it.left.abs() <= PI && it.down.abs() <= PI;
        match !self.sweep.is_empty() && self.sweep.iter().all(is_in_radians) {
            true => Ok(()),
            false => Err("sweep must be one or more directions, in radians from -π to π"),
        }
    }
}

/// Provides [`LookAround`] and [`WatchBall`].
#[derive(Default)]
pub(crate) struct GazePlanner {
    settings: Configuration<GazeSettings>,
    sweep_began: Time,
    glance_began: Time,
    glance: Glance,
}

#[derive(Clone, Copy, Default)]
enum Glance {
    Goal,
    Left,
    #[default]
    Right,
}

impl Reactor for GazePlanner {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration("behaviour/gaze.yaml")
            .defaults(include_str!("../../../config/behaviour/gaze.yaml"))
            .checked_by(GazeSettings::check);
        reactions.on(Self::begin_sweep);
        reactions.provide(Self::look_around);
        reactions.provide(Self::watch_ball);
    }
}

impl GazePlanner {
    fn configure(&mut self, settings: Configuration<GazeSettings>) {
        self.settings = settings;
    }

    fn begin_sweep(&mut self, _: Start<LookAround>, now: Time) {
        self.sweep_began = now;
    }

    fn look_around(&self, _: Provide<LookAround>, situation: With<Situation>) -> Pack<(Look,)> {
        let GazeSettings { sweep, dwell, .. } = &*self.settings;
        let done = (situation.seconds_since(self.sweep_began) / dwell) as usize;
        let Fixation { left, down } = sweep[done % sweep.len()];
        Pack::new().task(Look::Ahead { left, down })
    }

    fn watch_ball(
        &mut self,
        _: Provide<WatchBall>,
        situation: With<Situation>,
    ) -> Pack<(Look, LookAround)> {
        let patience = self.settings.ball_patience;
        match situation.ball.filter(|ball| ball.unseen_for < patience) {
            Some(ball) => match self.glance(&ball, &situation) {
                Some(glance) => Pack::new().task(glance),
                None => Pack::new().task(self.at_the_ball(&ball, &situation)),
            },
            None => Pack::new().task(LookAround),
        }
    }

    fn at_the_ball(&self, ball: &Ball, situation: &Situation) -> Look {
        let sight = situation.field_to_odometry * (ball.position - situation.camera);
        let drop = -sight.z - situation.field.ball_diameter / 2.0;
        let down = drop.atan2(sight.xy().norm()) - self.settings.above_ball;
        let (sin, cos) = down.max(self.settings.least_down).sin_cos();
        Look::Along(towards(bearing(sight)) * cos + Vector::new(0.0, 0.0, -sin))
    }

    /// The glance that is under way or due, if the ball can be left alone.
    fn glance(&mut self, ball: &Ball, situation: &Situation) -> Option<Look> {
        let settings = &self.settings.glance;
        if situation.distance_to(ball.position) < settings.least_ball_distance
            || ball.speed > settings.most_ball_speed
        {
            return None;
        }
        let is_in_sight = ball.unseen_for < self.settings.dwell;
        if is_in_sight && situation.seconds_since(self.glance_began) > settings.every {
            self.glance_began = situation.time;
            self.glance = match self.glance {
                Glance::Goal => Glance::Left,
                Glance::Left => Glance::Right,
                Glance::Right => Glance::Goal,
            };
        }
        let left = match self.glance {
            Glance::Goal => to_the_goal_ahead(situation),
            Glance::Left => settings.aside,
            Glance::Right => -settings.aside,
        };
        let down = self.settings.least_down;
        (situation.seconds_since(self.glance_began) < settings.lasts)
            .then_some(Look::Ahead { left, down })
    }
}

/// How far to the left the goal is that needs the lesser turn of the head.
fn to_the_goal_ahead(situation: &Situation) -> f32 {
    let robot = situation.robot;
    let [own, theirs] = End::BOTH.map(|end| {
        wrap_angle(bearing(situation.field.goal(end) - robot.position()) - robot.heading())
    });
    if own.abs() < theirs.abs() {
        own
    } else {
        theirs
    }
}
