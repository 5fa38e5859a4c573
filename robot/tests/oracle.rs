//! A stand-in for vision and localisation, so that behaviour is tested alone and without rendering.

use std::sync::{Arc, Mutex, MutexGuard};

use darwin::localisation::{BallEstimate, KnownObstacle, ObstacleMap, RobotPose};
use darwin::platform::SimulatorTruth;
use darwin::sensing::Sensors;
use darwin_body::{Point, Vector};
use darwin_field::Pose;
use darwin_field::frame::{Field, Ground};
use darwin_simulator::Truth;
use nalgebra::{Matrix3, Point3, Vector2};
use nuclear_ros::{Reactions, Reactor, Trigger, With};

/// The tangents of half the camera's field of view, across and up.
const HALF_VIEW: [f32; 2] = [0.55, 0.4];
/// The most that the ball's position is off, as a share of its distance from the camera.
const NOISE: f32 = 0.02;
/// How long a rolling ball goes on for, as if it kept its speed.
const ROLL: f32 = 1.6;

/// What a test has the [`Oracle`] say.
#[derive(Default)]
pub(crate) struct Tale {
    /// That the robot is in the other half, facing the other way, and that this is only a guess.
    pub(crate) is_mirrored: bool,
    /// That the ball cannot be seen.
    pub(crate) is_ball_hidden: bool,
    /// That robots stand here.
    pub(crate) obstacles: Vec<Vector2<f32>>,
}

/// Emits the true pose, and the ball with noise while the camera points at it.
#[derive(Clone)]
pub(crate) struct Oracle {
    tale: Arc<Mutex<Tale>>,
    random: fastrand::Rng,
}

impl Reactor for Oracle {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::tell);
    }
}

impl Oracle {
    pub(crate) fn new() -> Self {
        Self {
            tale: Arc::default(),
            random: fastrand::Rng::with_seed(0),
        }
    }

    pub(crate) fn tale(&self) -> MutexGuard<'_, Tale> {
        self.tale.lock().unwrap()
    }

    fn tell(
        &mut self,
        truth: Trigger<SimulatorTruth>,
        sensors: Option<With<Sensors>>,
    ) -> Option<(RobotPose, ObstacleMap, Option<BallEstimate>)> {
        let (truth, sensors) = (&truth.truth, sensors?);
        let (time, tale) = (sensors.time, self.tale.lock().unwrap());
        let to_odometry = sensors.place() * true_pose(truth).inverse();
        let place = |at: Vector2<f32>| to_odometry * Point::new(at.x, at.y, 0.0);

        let half_turns = f32::from(tale.is_mirrored);
        let mirror = Pose::<Field, Field>::new(0.0, 0.0, half_turns * std::f32::consts::PI);
        let pose = RobotPose {
            time,
            ground_to_field: mirror * true_pose(truth),
            odometry_to_field: mirror * to_odometry.inverse(),
            covariance: Matrix3::identity() * 0.05f32.powi(2),
            is_certain: !tale.is_mirrored,
        };

        let obstacles = tale.obstacles.iter().map(|&at| KnownObstacle {
            position: place(at),
            radius: 0.12,
            seen_at: time,
        });
        let obstacles = obstacles.collect();

        let sight = truth.camera.pose.inverse() * Point3::from(truth.ball.pose.translation.vector);
        let is_in_view =
            sight.y.abs() < HALF_VIEW[0] * sight.x && sight.z.abs() < HALF_VIEW[1] * sight.x;
        let deviation = NOISE * sight.x;
        let noise = Vector2::from_fn(|_, _| deviation * (2.0 * self.random.f32() - 1.0));
        let position = place(truth.ball.position() + noise);
        let velocity = to_odometry * Vector::from_raw(truth.ball.velocity);
        let ball = (is_in_view && !tale.is_ball_hidden).then_some(BallEstimate {
            time,
            seen_at: time,
            position,
            velocity,
            resting_place: position + velocity * ROLL,
            deviation,
        });
        Some((pose, ObstacleMap { time, obstacles }, ball))
    }
}

pub(crate) fn true_pose(truth: &Truth) -> Pose<Ground, Field> {
    let at = truth.torso.position();
    Pose::new(at.x, at.y, truth.torso.heading())
}
