//! The ball, the goals and the settings.

use darwin_simulator::{Placement, Posture, Score, Settings, Spot, World};
use nalgebra::{Vector2, Vector3};
use nuclear_ros_config::ConfigFile;

use crate::{assert_near, exact, placed, seconds, world_with};

#[test]
fn a_goal_counts_once_and_only_between_the_posts() {
    let (mut world, robot) = placed(Posture::Sitting);
    let mut shoot = |from: [f32; 2], velocity: [f32; 2]| {
        world.roll_ball(from.into(), velocity.into());
        world.advance(seconds(2.0));
        let Score { goals, own_goals } = world.truth(robot).score;
        (goals, own_goals)
    };
    assert_eq!(shoot([2.5, 0.0], [3.0, 0.0]), (1, 0));
    assert_eq!(shoot([2.5, 1.0], [2.0, 0.0]), (1, 0), "wide");
    assert_eq!(shoot([2.5, 0.8], [2.0, 0.0]), (1, 0), "on the post");
    assert_eq!(shoot([3.3, 1.5], [0.0, -2.0]), (1, 0), "in the side net");
    assert_eq!(shoot([4.0, 0.0], [-2.0, 0.0]), (1, 0), "from behind");
    assert_eq!(shoot([3.04, 0.0], [0.0, 0.0]), (1, 0), "on the line");
    assert_eq!(shoot([2.5, 0.5], [1.0, 0.0]), (2, 0));
    assert_eq!(shoot([-2.5, 0.0], [-1.0, 0.0]), (2, 1));
}

#[test]
fn in_a_game_a_dead_ball_is_put_back_clear_of_the_robots() {
    let (mut world, robot) = world_with(&exact(), Placement::new(Posture::Sitting).at(1.0, 1.6));
    world.begin_game(Vector2::zeros());
    for (from, velocity, expected) in [
        ([2.9, 0.2], [1.0, 0.0], [0.0, 0.0]),
        ([-2.9, -1.2], [-1.0, 0.0], [-2.0, -1.6]),
        ([-0.5, 1.9], [0.0, 1.0], [-0.5, 1.6]),
        ([1.2, 1.9], [0.0, 1.0], [1.2, 1.25]),
        ([0.5, -2.05], [0.0, 0.0], [0.5, -2.05]),
    ] {
        world.roll_ball(from.into(), velocity.into());
        world.advance(seconds(2.4));
        let ball = world.truth(robot).ball;
        assert_near(
            (ball.position() - Vector2::from(expected)).norm(),
            0.0,
            0.01,
        );
        assert_near(ball.velocity.norm(), 0.0, 1e-3);
    }
    let Score { goals, own_goals } = world.truth(robot).score;
    assert_eq!((goals, own_goals), (1, 0));
}

#[test]
fn the_seeds_use_every_legal_start_and_put_the_ball_in_both_halves() {
    let worlds = (0..40).map(|seed| World::new(&exact(), seed));
    let (starts, balls): (Vec<_>, Vec<_>) = worlds.map(|world| world.draw_lots()).unzip();
    let legal = darwin_field::Dimensions::default().starts().map(Spot::from);
    assert!(starts.iter().all(|start| legal.contains(start)));
    assert!(legal.iter().all(|start| starts.contains(start)));
    assert!(balls.iter().all(|it| it.x.abs() < 2.5 && it.y.abs() < 2.0));
    assert!(balls.iter().any(|it| it.x < -1.0) && balls.iter().any(|it| it.x > 1.0));
}

#[test]
fn an_obstacle_stops_the_ball() {
    let mut settings = exact();
    let (x, y, heading) = (1.0, 0.0, 0.0);
    settings.obstacles.push(Spot { x, y, heading });
    let (mut world, robot) = world_with(&settings, Placement::new(Posture::Sitting));
    world.roll_ball(Vector2::new(0.5, 0.0), Vector2::x());
    world.advance(seconds(1.5));
    assert!(world.truth(robot).ball.position().x < 0.95);
}

#[test]
fn a_ball_that_has_long_been_at_rest_gives_way_to_a_robot() {
    let (mut world, robot) = world_with(&exact(), Placement::new(Posture::Standing).at(0.0, 0.14));
    world.advance(seconds(1.5));
    assert_near(world.truth(robot).ball.position().norm(), 0.0, 1e-4);
    world.push(robot, Vector3::y() * -3.0);
    world.advance(seconds(1.0));
    assert!(world.truth(robot).ball.position().y < -0.08);
}

#[test]
fn a_rolling_ball_comes_to_rest() {
    let (mut world, robot) = placed(Posture::Sitting);
    world.roll_ball(Vector2::zeros(), Vector2::new(0.0, 1.0));
    world.advance(seconds(8.0));
    let ball = world.truth(robot).ball;
    // Two fifths of a shell's momentum is in its spin, so it slows at 1.5 × 0.4 a second.
    assert_near(ball.position().y, 1.0 / 0.6, 0.05);
    assert_near(ball.velocity.norm(), 0.0, 0.02);
}

#[test]
fn a_setting_that_cannot_be_simulated_is_named() {
    let mut settings = Settings::default();
    assert_eq!(settings.check(), Ok(()));
    settings.ball.mass = f32::NAN;
    let error = settings.check().unwrap_err();
    assert_eq!(error, "ball.mass must be from 0.005 to 5, found NaN");
}
