//! Localisation in the whole robot, from rendered pixels, while it plays.

use darwin::localisation::{BallEstimate, RobotPose};
use darwin::roles::Soccer;
use darwin_field::wrap_angle;
use darwin_simulator::{Placement, Posture};
use nuclear_ros::Probe;

use crate::rig::Rig;
use crate::sightings::median;

const GLANCE: f32 = 0.1;

struct Player {
    rig: Rig,
    poses: Probe<RobotPose>,
    balls: Probe<BallEstimate>,
}

/// How wrong the robot is at one moment.
struct Errors {
    is_certain: bool,
    metres: f32,
    degrees: f32,
    ball_metres: Option<f32>,
}

impl Player {
    fn start(seed: u64) -> Self {
        let (poses, balls) = (Probe::new(), Probe::new());
        let mut rig = (Rig::plan(Posture::Standing)
            .seed(seed)
            .in_game()
            .with_safety())
        .with(|plant| Soccer::default().install_player(plant))
        .install(poses.clone())
        .install(balls.clone())
        .start();
        rig.advance(0.5);
        Self { rig, poses, balls }
    }

    fn glance(&mut self) -> Errors {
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
    fn find_itself(&mut self, limit: f32) -> Option<f32> {
        let mut times = (1..=(limit / GLANCE) as u32).map(|count| count as f32 * GLANCE);
        times.find(|_| {
            let errors = self.glance();
            let is_right = errors.metres < 0.15 && errors.degrees < 5.0;
            errors.is_certain && is_right && !self.rig.truth().is_fallen
        })
    }

    fn fall(&mut self) {
        let (sin, cos) = self.rig.truth().torso.heading().sin_cos();
        self.rig.push(4.0 * cos, 4.0 * sin);
        let fall = self.rig.advance_until(3.0, |truth| truth.is_fallen);
        fall.expect("it should fall");
    }

    fn carry(&mut self, x: f32, y: f32, heading: f32) {
        let placement = Placement::new(Posture::Standing).at(x, y).facing(heading);
        self.rig.place(&placement);
    }
}

#[test]
fn it_knows_its_pose_and_the_ball_in_play_after_being_carried_and_after_a_fall() {
    let mut player = Player::start(1);
    player.find_itself(10.0).expect("it should find its start");
    player.carry(-2.0, 1.3, -2.2);
    player.find_itself(20.0).expect("it should notice the move");

    let errors: Vec<_> = (0..60).map(|_| player.glance()).collect();
    assert!(median(errors.iter().map(|it| it.metres)) < 0.15);
    assert!(median(errors.iter().map(|it| it.degrees)) < 5.0);
    assert!(median(errors.iter().filter_map(|it| it.ball_metres)) < 0.3);

    player.fall();
    player.find_itself(25.0).expect("it should recover");
}
