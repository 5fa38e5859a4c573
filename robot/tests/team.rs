//! Team-mates, each a plant of its own, on one virtual clock and an in-memory network.

use std::time::Duration;

use darwin::game::{GameState, Phase};
use darwin::localisation::{BallEstimate, RobotPose};
use darwin::motion::Stability;
use darwin::team::Duty::{self, Attack, Support};
use darwin::team::{TeamBall, TeamPlay};
use darwin_body::Point;
use darwin_field::Pose;
use nuclear_ros::config::Layers;
use nuclear_ros::network::{MemoryNetwork, NetworkNode};
use nuclear_ros::{Clock, Emit, PowerPlant, Probe, SteppedPlant};

use crate::game::Numbers;

/// Where the ball lies on the field.
const BALL: [f32; 2] = [1.0, 0.5];

struct Robot {
    plant: SteppedPlant,
    /// How far it is behind the ball, if it sees it.
    distance: Option<f32>,
    is_certain: bool,
    duty: Duty,
    changes: usize,
    duties: Probe<Duty>,
    team_balls: Probe<TeamBall>,
    pose: Emit<RobotPose>,
    ball: Emit<BallEstimate>,
    game: Emit<GameState>,
    stability: Emit<Stability>,
}

struct Pitch {
    clock: Clock,
    network: MemoryNetwork,
    robots: Vec<Robot>,
}

impl Pitch {
    /// With players 1, 2 and so on of team 1, at these distances.
    fn new(distances: &[f32]) -> Self {
        let mut pitch = Self {
            clock: Clock::simulated(),
            network: MemoryNetwork::new(),
            robots: Vec::new(),
        };
        for (number, &distance) in (1..).zip(distances) {
            pitch.add(1, number, distance, TeamPlay::default());
        }
        pitch
    }

    /// Its name on the network is its index.
    fn add(&mut self, team: u16, number: u16, distance: f32, play: TeamPlay) {
        let (duties, team_balls) = (Probe::new(), Probe::new());
        let name = self.robots.len().to_string();
        let builder = PowerPlant::builder()
            .provide(Layers::empty())
            .clock(self.clock.clone())
            .stop_on_failure()
            .install(Numbers(vec![
                ("player.team", team),
                ("player.number", number),
            ]))
            .install(NetworkNode::in_memory(name, &self.network))
            .install(play)
            .install(duties.clone())
            .install(team_balls.clone());
        self.robots.push(Robot {
            pose: builder.emitter(),
            ball: builder.emitter(),
            game: builder.emitter(),
            stability: builder.emitter(),
            plant: builder.stepped().unwrap(),
            distance: Some(distance),
            is_certain: true,
            duty: Duty::default(),
            changes: 0,
            duties,
            team_balls,
        });
    }

    /// Plays for some tenths of a second, and gives each robot's duty.
    fn play(&mut self, tenths: u32) -> Vec<Duty> {
        for _ in 0..tenths {
            for (index, robot) in (0_u8..).zip(&self.robots) {
                let Some(distance) = robot.distance else {
                    continue;
                };
                // Each has an odometry frame of its own.
                let odometry_to_field = Pose::new(index.into(), -1.0, 0.0);
                robot.pose.send(RobotPose {
                    ground_to_field: Pose::new(BALL[0] - distance, BALL[1], 0.0),
                    odometry_to_field,
                    is_certain: robot.is_certain,
                    ..RobotPose::default()
                });
                robot.ball.send(BallEstimate {
                    position: odometry_to_field.inverse() * Point::new(BALL[0], BALL[1], 0.0),
                    seen_at: self.clock.now(),
                    ..BallEstimate::default()
                });
            }
            let mut plants: Vec<_> = self.robots.iter_mut().map(|it| &mut it.plant).collect();
            SteppedPlant::advance_together(&mut plants, Duration::from_millis(100));
        }
        for robot in &mut self.robots {
            assert!(!robot.plant.is_stopped());
            for duty in robot.duties.take() {
                robot.duty = *duty;
                robot.changes += 1;
            }
        }
        self.robots.iter().map(|robot| robot.duty).collect()
    }
}

#[test]
fn the_nearest_attacks_and_a_tie_goes_to_the_lower_number() {
    assert_eq!(Pitch::new(&[3.0]).play(10), [Attack]);
    let duties = Pitch::new(&[2.0, 1.0, 3.0]).play(10);
    assert_eq!(duties, [Support, Attack, Support]);

    let mut tied = Pitch::new(&[1.0, 1.0, 1.0]);
    assert_eq!(tied.play(100), [Attack, Support, Support]);
    assert!(tied.robots.iter().all(|robot| robot.changes <= 1));
}

#[test]
fn a_robot_behind_the_ball_beats_a_nearer_one_that_must_walk_round_it() {
    assert_eq!(Pitch::new(&[-0.5, 0.9]).play(10), [Support, Attack]);
}

#[test]
fn the_attack_changes_hands_only_for_a_clear_gain() {
    let mut pitch = Pitch::new(&[1.0, 1.1]);
    assert_eq!(pitch.play(10), [Attack, Support]);
    for distance in [0.7, 1.3].repeat(10) {
        pitch.robots[1].distance = Some(distance);
        assert_eq!(pitch.play(5), [Attack, Support]);
    }
    pitch.robots[1].distance = Some(0.5);
    assert_eq!(pitch.play(4), [Support, Attack]);
}

#[test]
fn whatever_came_before_exactly_one_attacks_within_a_second_and_keeps_to_it() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut pitch = Pitch::new(&[1.0; 4]);
    for _ in 0..200 {
        for (index, robot) in pitch.robots.iter_mut().enumerate() {
            // Steps of half the hysteresis make for many ties.
            robot.distance = Some(0.2 * f32::from(rng.u8(1..6)));
            pitch.network.set_reachable(&index.to_string(), rng.bool());
        }
        pitch.play(rng.u32(0..25));
        for index in 0..4 {
            pitch.network.set_reachable(&index.to_string(), true);
        }
        let duties = pitch.play(10);
        assert_eq!(duties.iter().filter(|duty| **duty == Attack).count(), 1);
        for _ in 0..3 {
            assert_eq!(pitch.play(2), duties);
        }
    }
}

#[test]
fn the_team_carries_on_when_one_drops_out_and_takes_it_back() {
    let mut pitch = Pitch::new(&[1.0, 2.0, 3.0]);
    assert_eq!(pitch.play(10), [Attack, Support, Support]);
    pitch.network.set_reachable("0", false);
    assert_eq!(pitch.play(10), [Attack, Support, Support]);
    assert_eq!(pitch.play(10), [Attack, Attack, Support]);
    pitch.network.set_reachable("0", true);
    assert_eq!(pitch.play(6), [Attack, Support, Support]);

    pitch.robots.remove(0).plant.shutdown().unwrap();
    assert_eq!(pitch.play(20), [Attack, Support]);
}

#[test]
fn a_robot_that_is_down_penalised_lost_or_blind_hands_over() {
    type Mishap = fn(&mut Robot);
    let mishaps: [(Mishap, u32); 4] = [
        (|robot| robot.stability.send(Stability::Down), 4),
        (
            |robot| {
                robot.game.send(GameState {
                    penalised: true,
                    ..GameState::default()
                });
            },
            4,
        ),
        (|robot| robot.distance = Some(f32::NAN), 4),
        (|robot| robot.distance = None, 45),
    ];
    for (mishap, tenths) in mishaps {
        let mut pitch = Pitch::new(&[1.0, 3.0]);
        assert_eq!(pitch.play(10), [Attack, Support]);
        mishap(&mut pitch.robots[0]);
        assert_eq!(pitch.play(tenths), [Support, Attack]);
    }
}

#[test]
fn when_nobody_sees_the_ball_all_seek_it_but_only_one_goes_to_the_kick_off() {
    let mut pitch = Pitch::new(&[1.0, 2.0]);
    assert_eq!(pitch.play(10), [Attack, Support]);
    pitch.robots.iter_mut().for_each(|it| it.distance = None);
    assert_eq!(pitch.play(50), [Attack, Attack]);

    for robot in &pitch.robots {
        robot.game.send(GameState {
            phase: Phase::Ready,
            ..GameState::default()
        });
    }
    assert_eq!(pitch.play(6), [Attack, Support]);
}

#[test]
fn a_goalkeeper_shares_the_ball_while_it_knows_where_that_is_and_leaves_the_attack() {
    let mut pitch = Pitch::new(&[3.0]);
    pitch.add(1, 2, 0.3, TeamPlay::default().keeping_goal(true));
    pitch.robots[1].is_certain = false;
    assert_eq!(pitch.play(10), [Attack, Support]);
    assert!(pitch.robots[0].team_balls.take().is_empty());

    pitch.robots[1].is_certain = true;
    pitch.play(1);
    let last_seen = pitch.clock.now() - Duration::from_millis(100);
    pitch.robots[1].distance = None;
    pitch.play(20);
    let ball = pitch.robots[0].team_balls.take().pop().unwrap();
    assert_eq!(ball.position, Point::new(BALL[0], BALL[1], 0.0));
    assert_eq!(ball.seen_at, last_seen);

    pitch.play(25);
    pitch.robots[0].team_balls.take();
    pitch.play(10);
    assert!(pitch.robots[0].team_balls.take().is_empty());
}

#[test]
fn opponents_and_a_robot_with_the_same_number_are_ignored() {
    let mut pitch = Pitch::new(&[3.0]);
    pitch.add(2, 2, 0.5, TeamPlay::default());
    pitch.add(1, 1, 1.0, TeamPlay::default());
    assert_eq!(pitch.play(20), [Attack; 3]);
    for robot in &pitch.robots {
        assert!(robot.team_balls.take().is_empty());
    }
}
