//! The whole player in a [`Rig`], with only rendered pixels and noisy sensors to go on.

use darwin::behaviour::GoalPose;
use darwin::localisation::{BallEstimate, Relocate, RobotPose};
use darwin::roles::Soccer;
use darwin_field::wrap_angle;
use darwin_simulator::{Placement, Posture};
use nuclear_ros::{Emit, Probe};

use crate::rig::{Plan, Rig};

const GLANCE: f32 = 0.1;

pub(crate) struct Player {
    pub(crate) rig: Rig,
    pub(crate) goal_poses: Emit<GoalPose>,
    pub(crate) relocations: Emit<Relocate>,
    poses: Probe<RobotPose>,
    balls: Probe<BallEstimate>,
}

/// How wrong the robot is at one moment.
pub(crate) struct Errors {
    is_certain: bool,
    pub(crate) metres: f32,
    pub(crate) degrees: f32,
    pub(crate) ball_metres: Option<f32>,
}

impl Player {
    /// The seed places the robot and the ball, unless the plan is [lined up](Plan::lined_up).
    pub(crate) fn plan(seed: u64) -> Plan {
        Rig::plan(Posture::Standing).seed(seed)
    }

    pub(crate) fn start(plan: Plan) -> Self {
        Self::start_as(&Soccer::default(), plan)
    }

    pub(crate) fn start_as(soccer: &Soccer, plan: Plan) -> Self {
        let (poses, balls) = (Probe::new(), Probe::new());
        let plan = (plan.in_game().with_safety())
            .with(|plant| soccer.install_player(plant))
            .install(poses.clone())
            .install(balls.clone());
        let (goal_poses, relocations) = (plan.builder().emitter(), plan.builder().emitter());
        let mut rig = plan.start();
        rig.advance(0.5);
        Self {
            rig,
            goal_poses,
            relocations,
            poses,
            balls,
        }
    }

    pub(crate) fn glance(&mut self) -> Errors {
        self.rig.advance(GLANCE);
        let (truth, belief) = (self.rig.truth(), self.poses.take().pop().unwrap());
        let (pose, ball) = (belief.ground_to_field, self.balls.take().pop());
        let ball = ball.filter(|it| it.seen_at == it.time);
        let ball = ball.map(|it| belief.odometry_to_field * it.position);
        Errors {
            is_certain: belief.is_certain,
            metres: (pose.position().coords.xy() - truth.torso.position()).norm(),
            degrees: (wrap_angle(pose.heading() - truth.torso.heading()).abs()).to_degrees(),
            ball_metres: ball.map(|it| (it.coords.xy() - truth.ball.position()).norm()),
        }
    }

    /// Plays until it is upright, certain and right, and gives the seconds taken.
    pub(crate) fn find_itself(&mut self, limit: f32) -> Option<f32> {
        let mut times = (1..=(limit / GLANCE) as u32).map(|count| count as f32 * GLANCE);
        times.find(|_| {
            let errors = self.glance();
            let is_right = errors.metres < 0.15 && errors.degrees < 5.0;
            errors.is_certain && is_right && !self.rig.truth().is_fallen
        })
    }

    pub(crate) fn fall(&mut self) {
        let (sin, cos) = self.rig.truth().torso.heading().sin_cos();
        self.rig.push(4.0 * cos, 4.0 * sin);
        let fall = self.rig.advance_until(3.0, |truth| truth.is_fallen);
        fall.expect("it should fall");
    }

    pub(crate) fn carry(&mut self, x: f32, y: f32, heading: f32) {
        let placement = Placement::new(Posture::Standing).at(x, y).facing(heading);
        self.rig.place(&placement);
    }
}
