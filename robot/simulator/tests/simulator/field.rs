//! The ball, the goals and the settings.

use darwin_simulator::{Posture, Score, Settings};
use nalgebra::Vector2;

use crate::{assert_near, placed, seconds};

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
