//! The whole `soccer` role, from pixels to a goal.

use std::time::Duration;

use darwin::behaviour::GoalPose;
use darwin::platform::SimulatorTruth;
use darwin::roles::{Options, Role, Soccer};
use darwin_field::Pose;
use darwin_simulator::Truth;
use nalgebra::vector;
use nuclear_ros::Probe;
use nuclear_ros::config::Settings;

use crate::player::Player;
use crate::seeds::seeds;

#[test]
fn the_robot_scores_from_its_own_camera() {
    for seed in seeds(0..1) {
        let options = Options {
            seed,
            fast: true,
            ..Options::default()
        };
        let truths = Probe::<SimulatorTruth>::new();
        let plant = Role::default().plant(&options).unwrap();
        let mut plant = plant.install(truths.clone()).stepped().unwrap();

        let mut each_second = (0..180).map(|_| {
            plant.advance(Duration::from_secs(1));
            truths.take().pop().unwrap()
        });
        let end = each_second.find(|it| it.truth.score != Default::default());
        let end = end.unwrap_or_else(|| panic!("no goal with seed {seed}"));
        println!("seed {seed}: scored within {:?}", end.simulated);
        let (score, falls) = (end.truth.score, end.truth.falls);
        assert_eq!((score.goals, score.own_goals, falls), (1, 0, 0));
    }
}

#[test]
fn it_sees_a_robot_in_its_way_and_walks_round_it_to_a_goal_pose() {
    let (obstacle, goal) = (vector![0.1, 0.0], vector![1.0, 0.0]);
    for seed in seeds(0..1) {
        let plan = Player::plan(seed).lined_up([-0.8, 0.0, 0.0], [2.0, 1.0]);
        let mut player =
            Player::start(plan.set("simulator.obstacles", "[{x: 0.1, y: 0, heading: 3}]"));
        (player.goal_poses).send(GoalPose(Pose::new(goal.x, goal.y, 0.5)));
        let mut nearest = f32::MAX;
        let taken = player.rig.advance_until(30.0, |truth| {
            nearest = nearest.min((truth.torso.position() - obstacle).norm());
            (truth.torso.position() - goal).norm() < 0.15
                && (truth.torso.heading() - 0.5).abs() < 0.2
        });
        println!("seed {seed}: there after {taken:?} s, passing at {nearest} m");
        assert!(taken.is_some() && nearest > 0.27 && player.rig.truth().falls == 0);
    }
}

#[test]
fn a_goalkeeper_sees_the_ball_covers_it_and_clears_it() {
    for seed in seeds(0..1) {
        let plan = Player::plan(seed).lined_up([-2.7, 0.0, 0.0], [-1.0, 1.0]);
        let rig = &mut Player::start_as(&Soccer { goalkeeper: true }, plan).rig;
        let covers = |truth: &Truth| (truth.torso.position() - vector![-2.7, 0.32]).norm() < 0.15;
        rig.advance_until(15.0, covers).expect("it should cover");
        rig.place_ball(vector![-2.25, 0.4]);
        let taken = rig.advance_until(25.0, |truth| truth.ball.position().x > -1.2);
        println!("seed {seed}: cleared after {taken:?} s");
        assert!(taken.is_some() && rig.truth().score.own_goals == 0);
    }
}

#[test]
fn it_keeps_the_ball_while_the_light_halves_and_doubles_and_scores_after_a_fall() {
    for seed in seeds(0..1) {
        let mut player = Player::start(Player::plan(seed).lined_up([-0.8, 0.0, 0.0], [1.8, 0.2]));
        player.find_itself(10.0).expect("it should find its start");
        player.rig.advance(2.0);
        for level in [0.5, 2.0] {
            let light = [("simulated_camera.light.level", level.into())];
            Settings::of(player.rig.handle())
                .set("the test", light)
                .unwrap();
            // It spends a quarter of its time glancing at the field.
            let seen = (0..25).filter_map(|_| player.glance().ball_metres);
            let right = seen.filter(|&metres| metres < 0.4).count();
            assert!(right >= 14, "{right} of 25 at {level}, seed {seed}");
        }
        player.fall();
        let taken = (player.rig).advance_until(60.0, |truth| truth.score.goals > 0);
        println!("seed {seed}: scored {taken:?} s after falling");
        assert!(taken.is_some() && player.rig.truth().falls == 1);
    }
}
