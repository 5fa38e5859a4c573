//! Each behaviour on the simulated body, with the [`Oracle`] in place of its eyes.

use std::ops::{Deref, DerefMut};

use darwin::behaviour::{self, Activity, GoalPose, PlannedPath, Position};
use darwin::game::{GameState, Phase, Side};
use darwin::motion;
use darwin::sensing::Sensing;
use darwin::team::{Duty, TeamBall};
use darwin_body::Point;
use darwin_field::frame::{Field, Ground};
use darwin_field::{Dimensions, Pose};
use darwin_simulator::{Posture, Truth};
use nalgebra::{Vector2, vector};
use nuclear_ros::{Emit, Probe};

use crate::oracle::{Oracle, true_pose};
use crate::rig::Rig;

struct Player {
    rig: Rig,
    oracle: Oracle,
    referee: Emit<GameState>,
    duties: Emit<Duty>,
    team_balls: Emit<TeamBall>,
    goal_poses: Emit<GoalPose>,
    activities: Probe<Activity>,
    paths: Probe<PlannedPath>,
}

impl Player {
    fn start(position: Position, [x, y, heading]: [f32; 3], ball: [f32; 2]) -> Self {
        let (oracle, activities, paths) = (Oracle::new(), Probe::new(), Probe::new());
        let plan = Rig::plan(Posture::Standing)
            .set("simulator.start.x", &x.to_string())
            .set("simulator.start.y", &y.to_string())
            .set("simulator.start.heading", &heading.to_string())
            .with_safety()
            .install(Sensing::default())
            .with(motion::install)
            .with(|plant| behaviour::install(plant, position))
            .install(oracle.clone())
            .install(activities.clone())
            .install(paths.clone());
        let player = Self {
            referee: plan.builder().emitter(),
            duties: plan.builder().emitter(),
            team_balls: plan.builder().emitter(),
            goal_poses: plan.builder().emitter(),
            rig: plan.start(),
            oracle,
            activities,
            paths,
        };
        player.place_ball(ball.into());
        player
    }

    /// What it has been busy with since this was last asked.
    fn story(&self) -> Vec<Activity> {
        let mut story: Vec<_> = self.activities.take().iter().map(|it| **it).collect();
        story.dedup();
        story
    }

    fn hear(&self, phase: Phase, kick_off: Option<Side>) {
        self.referee.send(GameState {
            phase,
            kick_off,
            ..GameState::default()
        });
    }

    fn stands_for(&mut self, seconds: f32) -> bool {
        let has_moved = self.advance_until(seconds, |truth| truth.torso.velocity.norm() > 0.05);
        has_moved.is_none()
    }

    fn scores_within(&mut self, seconds: f32) -> bool {
        let taken = self.advance_until(seconds, |truth| truth.score.goals > 0);
        taken.is_some() && self.truth().score.own_goals == 0
    }
}

impl Deref for Player {
    type Target = Rig;

    fn deref(&self) -> &Rig {
        &self.rig
    }
}

impl DerefMut for Player {
    fn deref_mut(&mut self) -> &mut Rig {
        &mut self.rig
    }
}

fn is_at(truth: &Truth, pose: Pose<Ground, Field>) -> bool {
    let off = true_pose(truth).inverse() * pose;
    off.position().coords.norm() < 0.15 && off.heading().abs() < 0.2
}

fn gap(truth: &Truth, point: Vector2<f32>) -> f32 {
    (truth.torso.position() - point).norm()
}

#[test]
fn a_striker_finds_the_ball_behind_it_walks_round_it_and_scores() {
    let ball = vector![1.8, 0.4];
    let mut robot = Player::start(Position::Striker, [2.4, 0.4, 0.0], ball.into());
    let is_moved = |truth: &Truth| (truth.ball.position() - ball).norm() > 0.02;
    robot.advance_until(30.0, is_moved).expect("it should kick");
    assert!(
        robot.truth().ball.velocity.x > 0.5,
        "it only nudged the ball"
    );
    assert_eq!(robot.story(), [Activity::Searching, Activity::Attacking]);
    assert!(robot.scores_within(4.0) && robot.truth().falls == 0);
}

#[test]
fn a_striker_that_is_knocked_over_gets_up_and_scores() {
    let mut robot = Player::start(Position::Striker, [1.0, 0.0, 0.0], [2.2, 0.0]);
    robot.advance(2.0);
    robot.push(-3.0, 0.0);
    assert!(robot.scores_within(30.0));
    assert_eq!(robot.truth().falls, 1);
}

#[test]
fn a_striker_that_is_unsure_of_its_pose_does_not_kick() {
    // The ball is at its foot, and by its best guess the goal ahead is the opponents'.
    let ball = vector![-2.14, -0.047];
    let mut robot = Player::start(Position::Striker, [-2.0, 0.0, 3.1], ball.into());
    robot.oracle.tale().is_mirrored = true;
    robot.advance(6.0);
    assert_eq!(robot.story(), [Activity::FindingItself]);
    assert!((robot.truth().ball.position() - ball).norm() < 0.1);
}

#[test]
fn a_ball_that_lies_at_the_limit_of_play_is_given_up_once() {
    let mut robot = Player::start(Position::Striker, [0.0, 0.8, 1.57], [0.0, 2.35]);
    robot.advance(1.5);
    robot.story();
    robot.advance(2.0);
    assert_eq!(robot.story(), [Activity::Searching]);
}

#[test]
fn a_goal_pose_takes_it_round_an_obstacle_and_it_then_plays_on() {
    let (obstacle, goal) = (vector![-1.2, 0.0], Pose::new(-0.4, 0.0, 1.0));
    let mut robot = Player::start(Position::Striker, [-2.0, 0.0, 0.0], [1.0, 1.0]);
    robot.oracle.tale().obstacles = vec![obstacle];
    robot.goal_poses.send(GoalPose(goal));
    for refused in [Pose::new(30.0, 0.0, 0.0), Pose::new(0.0, 0.0, f32::NAN)] {
        robot.advance(0.1);
        robot.goal_poses.send(GoalPose(refused));
    }

    let arrival = robot.advance_until(20.0, |truth| {
        assert!(gap(truth, obstacle) > 0.27);
        is_at(truth, goal)
    });
    arrival.expect("it should arrive");
    let path = &robot.paths.take()[0].points;
    assert!(path.len() > 2 && path.last() == Some(&goal.position()));
    robot.advance(4.0);
    assert_eq!(robot.story(), [Activity::OnErrand, Activity::Attacking]);
}

#[test]
fn a_striker_obeys_each_phase_of_the_game() {
    let mut robot = Player::start(Position::Striker, [-1.3, -0.4, 0.6], [0.0, 0.0]);
    robot.hear(Phase::Initial, Some(Side::Theirs));
    robot.advance(1.5);
    assert!(robot.stands_for(1.0));

    robot.hear(Phase::Ready, Some(Side::Theirs));
    let place = Dimensions::default().kick_off_place();
    let arrival = robot.advance_until(12.0, |truth| is_at(truth, place));
    arrival.expect("it should take its place");
    robot.hear(Phase::Set, Some(Side::Theirs));
    robot.advance(1.5);
    assert!(robot.stands_for(1.0));
    robot.hear(Phase::Playing, Some(Side::Theirs));
    assert!(robot.stands_for(1.0));

    let (mut penalised, mut finished) = (GameState::default(), GameState::default());
    (penalised.penalised, finished.phase) = (true, Phase::Finished);
    for state in [penalised, finished] {
        robot.hear(Phase::Playing, None);
        assert!(!robot.stands_for(1.0));
        robot.referee.send(state);
        robot.advance(1.5);
        assert!(robot.stands_for(1.0), "{state:?}");
    }
}

#[test]
fn a_supporter_waits_behind_a_ball_that_only_its_team_mate_sees() {
    let ball = vector![1.0, 0.0];
    let mut robot = Player::start(Position::Striker, [-0.8, -0.5, 0.0], ball.into());
    robot.oracle.tale().is_ball_hidden = true;
    robot.duties.send(Duty::Support);
    for _ in 0..8 {
        robot.team_balls.send(TeamBall {
            position: Point::new(ball.x, ball.y, 0.0),
            seen_at: robot.handle().clock().now(),
        });
        robot.advance(1.0);
    }
    assert_eq!(robot.story(), [Activity::Supporting]);
    assert!((gap(&robot.truth(), ball) - 1.2).abs() < 0.15);
}

#[test]
fn a_goalkeeper_covers_a_far_ball_clears_a_near_one_and_goes_back() {
    let mut robot = Player::start(Position::Goalkeeper, [-2.7, 0.0, 0.0], [-1.0, 1.0]);
    let covers = |truth: &Truth| gap(truth, vector![-2.7, 0.32]) < 0.12;
    robot.advance_until(10.0, covers).expect("it should cover");
    assert_eq!(robot.story(), [Activity::Guarding]);

    robot.place_ball(vector![-2.25, 0.4]);
    let is_cleared = |truth: &Truth| truth.ball.position().x > -1.2;
    (robot.advance_until(20.0, is_cleared)).expect("it should clear");
    let is_back = |truth: &Truth| truth.torso.position().x < -2.6;
    robot
        .advance_until(10.0, is_back)
        .expect("it should return");
    assert!(
        robot
            .story()
            .ends_with(&[Activity::Attacking, Activity::Guarding])
    );
}
