//! All that behaviour knows, gathered into one message in the field's frame.

use darwin_body::frame::Odometry;
use darwin_body::{Body, Point, Side};
use darwin_field::frame::{Field, Ground};
use darwin_field::{Dimensions, Pose};
use nuclear_ros::{ConfigWords, Configuration, Message, Reactions, Reactor, Time, With, config};
use serde::{Deserialize, Serialize};

use super::geometry::{Circle, on_the_ground};
use crate::game::GameState;
use crate::localisation::{BallEstimate, ObstacleMap, RobotPose};
use crate::motion::Stability;
use crate::sensing::Sensors;
use crate::team::{Duty, TeamBall};

/// Decisions a second. A step takes a quarter of a second, so more would gain nothing.
const RATE: f64 = 20.0;

/// What a decision is made from.
///
/// One transform put the robot, the ball and the obstacles on the field. So they are right relative
/// to each other even when the robot's pose is wrong.
#[derive(Clone, Debug, Message)]
pub(crate) struct Situation {
    /// When it was assessed.
    pub(crate) time: Time,
    /// The field's measures.
    pub(crate) field: Dimensions,
    /// The robot, taken between its ankles, which sway less than its torso.
    pub(crate) robot: Pose<Ground, Field>,
    /// Whether that is known well enough to tell where a kick would go.
    pub(crate) is_sure: bool,
    /// Where its camera is.
    pub(crate) camera: Point<Field>,
    /// The way back to the frame that skills work in.
    pub(crate) field_to_odometry: Pose<Field, Odometry>,
    /// How steady it is.
    pub(crate) stability: Stability,
    /// The ball, unless it is lost or out of play.
    pub(crate) ball: Option<Ball>,
    /// Whether the last ball that it saw is out of play, as one in a goal is.
    pub(crate) is_ball_out: bool,
    /// The other robots.
    pub(crate) obstacles: Vec<Circle>,
    /// What the referee has said.
    pub(crate) game: GameState,
    /// What the team has agreed.
    pub(crate) duty: Duty,
}

/// The ball, as far as it is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ball {
    /// The point on the ground under it.
    pub(crate) position: Point<Field>,
    /// Where it will have stopped rolling.
    pub(crate) resting_place: Point<Field>,
    /// In metres a second.
    pub(crate) speed: f32,
    /// The seconds since this robot saw it. Infinite if it knows only from a team-mate.
    pub(crate) unseen_for: f32,
}

impl Situation {
    /// How far a point is from the robot.
    pub(crate) fn distance_to(&self, point: Point<Field>) -> f32 {
        (point - self.robot.position()).norm()
    }

    /// The seconds that have passed since `earlier`.
    pub(crate) fn seconds_since(&self, earlier: Time) -> f32 {
        (self.time - earlier).as_secs_f32()
    }
}

/// The values of `behaviour/situation.yaml`, which explains them.
#[derive(Default, Serialize, Deserialize)]
struct SituationSettings {
    #[serde(deserialize_with = "config::positive")]
    ball_memory: f32,
    #[serde(deserialize_with = "config::non_negative")]
    out_of_play: f32,
    #[serde(deserialize_with = "config::positive")]
    most_position_deviation: f32,
    #[serde(deserialize_with = "config::positive")]
    most_heading_deviation: f32,
}

/// Emits the [`Situation`], from when the robot has a pose.
#[derive(Default)]
pub(crate) struct Assessor {
    settings: Configuration<SituationSettings>,
    field: Dimensions,
    is_ball_out: bool,
}

impl Reactor for Assessor {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration("behaviour/situation.yaml")
            .defaults(include_str!("../../config/behaviour/situation.yaml"));
        reactions
            .on(Self::configure_field)
            .configuration_of::<Dimensions>();
        reactions.on(Self::assess).at_rate(RATE);
    }
}

impl Assessor {
    fn configure(&mut self, settings: Configuration<SituationSettings>) {
        self.settings = settings;
    }

    fn configure_field(&mut self, field: Configuration<Dimensions>) {
        self.field = *field;
    }

    #[expect(clippy::too_many_arguments, reason = "it is here to gather them")]
    fn assess(
        &mut self,
        time: Time,
        sensors: Option<With<Sensors>>,
        stability: With<Stability>,
        pose: Option<With<RobotPose>>,
        ball: Option<With<BallEstimate>>,
        team_ball: Option<With<TeamBall>>,
        obstacles: Option<With<ObstacleMap>>,
        game: Option<With<GameState>>,
        duty: Option<With<Duty>>,
    ) -> Option<Situation> {
        let (sensors, pose) = (sensors?, pose?);
        let to_field = pose.odometry_to_field;
        let is_sure = self.is_sure_of(&pose);
        let is_recent = |seen_at: Time| (time - seen_at).as_secs_f32() < self.settings.ball_memory;
        let own = ball
            .filter(|ball| is_recent(ball.seen_at))
            .map(|ball| Ball {
                position: on_the_ground(to_field * ball.position),
                resting_place: self.within_play(to_field * ball.resting_place),
                speed: ball.velocity.norm(),
                unseen_for: (time - ball.seen_at).as_secs_f32(),
            });
        self.is_ball_out = is_sure && own.is_some_and(|ball| !self.is_in_play(ball.position));
        let own = own.filter(|_| !self.is_ball_out);
        let told =
            team_ball.filter(|ball| is_recent(ball.seen_at) && self.is_in_play(ball.position));
        let told = told.map(|ball| Ball {
            position: ball.position,
            resting_place: ball.position,
            speed: 0.0,
            unseen_for: f32::INFINITY,
        });
        let obstacles = obstacles.iter().flat_map(|map| &map.obstacles);
        Some(Situation {
            time,
            field: self.field,
            robot: to_field * between_the_ankles(&sensors),
            is_sure,
            camera: to_field * sensors.camera_to_odometry.position(),
            field_to_odometry: to_field.inverse(),
            stability: *stability,
            ball: own.or(told),
            is_ball_out: self.is_ball_out,
            obstacles: obstacles
                .map(|it| Circle::new(to_field * it.position, it.radius))
                .collect(),
            game: game.map(|game| *game).unwrap_or_default(),
            duty: duty.map(|duty| *duty).unwrap_or_default(),
        })
    }

    /// One that is out must come half way back. A ball in the net lies near the limit, and would
    /// otherwise be lost and found with each wobble of the pose.
    fn is_in_play(&self, ball: Point<Field>) -> bool {
        let share = if self.is_ball_out { 0.5 } else { 1.0 };
        self.field.contains(ball, share * self.settings.out_of_play)
    }

    /// The nearest point at which a ball is still in play, so that none leads the robot off the carpet.
    fn within_play(&self, point: Point<Field>) -> Point<Field> {
        let sizes = [self.field.length, self.field.width];
        let [x, y] = sizes.map(|size| size / 2.0 + self.settings.out_of_play);
        Point::new(point.x.clamp(-x, x), point.y.clamp(-y, y), 0.0)
    }

    fn is_sure_of(&self, pose: &RobotPose) -> bool {
        let deviation = pose.covariance.diagonal().map(f32::sqrt);
        pose.is_certain
            && deviation.x.max(deviation.y) < self.settings.most_position_deviation
            && deviation.z < self.settings.most_heading_deviation
    }
}

fn between_the_ankles(sensors: &Sensors) -> Pose<Ground, Odometry> {
    let posture = Body::darwin().posture(&sensors.angles);
    let [left, right] = Side::BOTH.map(|side| posture.sole_to_torso(side).position());
    let middle = left + (right - left) * 0.5;
    Pose::at(sensors.torso_to_odometry * middle, sensors.heading())
}
