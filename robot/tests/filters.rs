//! Localisation's filters, on the made-up sightings of a [`Glider`].

use std::f32::consts::PI;
use std::time::Duration;

use darwin::localisation::{
    BallEstimate, BallFilter, BallTracking, ObstacleFilter, ObstacleTracking, Relocate, Spot,
};
use darwin::vision::{Sighting, Viewpoint};
use darwin_body::Point;
use darwin_field::{Dimensions, Pose};
use nuclear_ros::{ConfigFile, Configuration};

use crate::sightings::{FRAME, Glider, median, within};

fn field() -> Dimensions {
    Dimensions::default()
}

fn large_field() -> Dimensions {
    let layer = include_str!("../config/large_field/field.yaml");
    let is_changed = |line: &str| {
        let key = line.split_inclusive(':').next().unwrap_or(":");
        layer.lines().any(|changed| changed.starts_with(key))
    };
    let kept = Dimensions::DEFAULTS.lines().filter(|it| !is_changed(it));
    let yaml = Vec::from_iter(kept.chain(layer.lines())).join("\n");
    *yaml.parse::<Configuration<Dimensions>>().unwrap()
}

/// A little off the legal start that the seed chooses, once it has found that out.
fn localised(field: Dimensions, seed: u64) -> Glider {
    let start = field.starts()[seed as usize % 6] * Pose::new(0.1, -0.1, 0.1);
    let mut robot = Glider::new(field, start, seed);
    assert!(robot.recover(15.0).is_some(), "seed {seed}");
    robot
}

#[test]
fn the_large_field_is_valid() {
    assert_eq!(large_field().check(), Ok(()));
    assert_eq!((large_field().length, large_field().width), (9.0, 6.0));
}

#[test]
fn from_each_legal_start_the_pose_stays_close_and_never_changes_ends() {
    for (field, seeds) in [(field(), 0..6), (large_field(), 6..9)] {
        for seed in seeds {
            let mut robot = localised(field, seed);
            robot.errors.clear();
            robot.play(45.0);
            let (distances, angles): (Vec<_>, Vec<_>) = robot.errors.into_iter().unzip();
            assert!(distances.iter().all(|&it| it < 0.5), "seed {seed}");
            assert!(median(distances) < 0.08, "seed {seed}");
            assert!(median(angles) < 2f32.to_radians(), "seed {seed}");
        }
    }
}

#[test]
fn it_finds_itself_after_being_carried_within_its_own_half() {
    for seed in 0..8 {
        let mut robot = localised(field(), seed);
        let elsewhere = robot.somewhere(-2.8, -0.3);
        // Without foot sensors, it does not even feel that it is lifted.
        robot.tumble(if seed < 4 { 2.0 } else { 0.0 }, elsewhere);
        assert!(robot.recover(15.0).is_some(), "seed {seed}");
    }
}

#[test]
fn a_fall_in_the_opponents_half_does_not_send_it_to_its_own() {
    for seed in 0..6 {
        let mut robot = localised(field(), seed);
        robot.truth = robot.somewhere(0.1, 2.3);
        robot
            .filter
            .relocate(&Relocate::to_any_of([robot.truth]))
            .unwrap();
        robot.look_around(2.0);
        let slip = [0.4, 0.4, 0.5].map(|most| within(&mut robot.chance, most));
        robot.tumble(6.0, robot.truth * Pose::new(slip[0], slip[1], slip[2]));
        assert!(!robot.estimate.is_certain);
        assert!(robot.recover(15.0).is_some(), "seed {seed}");
    }
}

#[test]
fn it_takes_the_word_of_a_relocation_even_for_the_other_end() {
    let mut robot = localised(field(), 0);
    let twin = Pose::new(0.0, 0.0, PI) * robot.truth;
    robot.truth = twin;
    robot.filter.relocate(&Relocate::to_any_of([twin])).unwrap();
    robot.look_around(5.0);
    assert!(robot.is_localised());
}

#[test]
fn a_relocation_off_the_field_is_refused_and_changes_nothing() {
    let mut robot = localised(field(), 0);
    for x in [4.0, f32::NAN] {
        let outside = Relocate::to_any_of([Pose::new(x, 0.0, 0.0)]);
        assert!(robot.filter.relocate(&outside).is_err());
        robot.look_around(0.1);
        assert!(robot.is_localised());
    }
}

#[test]
fn after_a_penalty_it_tells_which_touch_line_it_is_on() {
    for side in field().re_entries() {
        let mut robot = localised(field(), 1);
        robot
            .filter
            .relocate(&Relocate::to_any_of(field().re_entries()))
            .unwrap();
        robot.tumble(0.1, side);
        assert!(!robot.estimate.is_certain);
        assert!(robot.recover(5.0).is_some());
    }
}

#[test]
fn a_sighting_that_is_no_number_is_left_out() {
    let sighting = |distance, distance_deviation| Sighting {
        bearing: 0.0,
        distance,
        bearing_deviation: 0.0,
        distance_deviation,
    };
    let is_taken = |sighting| Spot::new(&Viewpoint::default(), &sighting).is_some();
    assert!(is_taken(sighting(1.0, 0.0)));
    assert!(!is_taken(sighting(f32::NAN, 0.1)));
    assert!(!is_taken(sighting(1.0, f32::INFINITY)));
}

/// A robot that stands still and watches balls.
struct Watcher(Glider, BallFilter, BallTracking);

impl Watcher {
    fn new() -> Self {
        let robot = Glider::new(field(), Pose::default(), 0);
        Self(robot, BallFilter::default(), BallTracking::default())
    }

    fn see(&mut self, balls: &[(f32, f32)]) -> Option<BallEstimate> {
        self.see_left_of(f32::MIN, balls)
    }

    /// With the head turned, so that the frame covers only what is left of `least_y`.
    fn see_left_of(&mut self, least_y: f32, balls: &[(f32, f32)]) -> Option<BallEstimate> {
        let Self(robot, filter, settings) = self;
        robot.time += Duration::from_secs_f32(FRAME);
        let time = robot.time;
        let spots = balls
            .iter()
            .map(|&(x, y)| robot.sight(Point::new(x, y, 0.0)));
        filter.update(time, spots, |point| point.y > least_y, settings)
    }
}

#[test]
fn a_resting_ball_is_steady_and_a_stray_detection_does_not_move_it() {
    for distance in [0.15, 1.0, 2.5] {
        let mut watcher = Watcher::new();
        assert!(watcher.see(&[(1.0, -1.0)]).is_none());
        for frame in 0..150 {
            let stray = (0.5, -1.0);
            let ball = watcher.see(&[if frame % 10 > 7 {
                stray
            } else {
                (distance, 0.0)
            }]);
            if frame > 30 {
                let ball = ball.unwrap();
                let error = (ball.position - Point::new(distance, 0.0, 0.0)).norm();
                assert!(error < 0.01 + 0.06 * distance, "{error} at {distance}");
                assert_eq!(ball.velocity.norm(), 0.0);
            }
        }
    }
}

#[test]
fn a_kicked_ball_is_followed_and_rolls_on_unseen() {
    let mut watcher = Watcher::new();
    let speed = |frame: u32| 1.2 * (-0.6 * frame as f32 * FRAME).exp();
    let rolled = |frame| (0.2 + (speed(0) - speed(frame)) / 0.6, 0.0);
    for _ in 0..30 {
        watcher.see(&[rolled(0)]);
    }
    let seen = (1..=20).map(|frame| watcher.see(&[rolled(frame)]));
    let seen = seen.last().flatten().unwrap();
    assert!((seen.velocity.x - speed(20)).abs() < 0.2, "{seen:?}");
    assert!((seen.resting_place.x - 2.2).abs() < 0.35, "{seen:?}");

    let unseen = (0..30).map(|_| watcher.see(&[])).last().flatten().unwrap();
    assert_eq!(unseen.seen_at, seen.time);
    assert!((unseen.position.x - rolled(50).0).abs() < 0.2, "{unseen:?}");

    let stopped = (51..300).map(|frame| watcher.see(&[rolled(frame)]));
    assert_eq!(stopped.last().flatten().unwrap().velocity.norm(), 0.0);
}

#[test]
fn a_ball_that_is_put_elsewhere_is_believed_after_three_sightings() {
    let mut watcher = Watcher::new();
    for _ in 0..30 {
        watcher.see(&[(0.5, 0.0)]);
    }
    let ys = [0; 3].map(|_| watcher.see(&[(0.5, 1.0)]).unwrap().position.y.round());
    assert_eq!(ys, [0.0, 0.0, 1.0]);
}

#[test]
fn a_glance_at_another_ball_changes_nothing_and_a_long_look_does() {
    for gap in [0.5, 1.0, 2.0] {
        let mut watcher = Watcher::new();
        for _ in 0..30 {
            watcher.see(&[(0.5, 1.0 - gap)]);
        }
        for expected in [1.0 - gap, 1.0] {
            let balls = (0..30).map(|_| watcher.see_left_of(0.75, &[(0.5, 1.0)]));
            let y = balls.last().flatten().unwrap().position.y;
            assert!((y - expected).abs() < 0.1, "{y} with a gap of {gap}");
        }
    }
}

#[test]
fn a_ball_that_rolled_off_during_a_glance_is_taken_up_after_three_sightings() {
    let mut watcher = Watcher::new();
    for _ in 0..30 {
        watcher.see(&[(0.5, 0.0)]);
    }
    for _ in 0..18 {
        watcher.see_left_of(0.75, &[]);
    }
    let balls = (0..3).map(|frame| watcher.see(&[(1.0 + frame as f32 * FRAME, 0.0)]));
    let ball = balls.last().flatten().unwrap();
    assert!((ball.position.x - 1.05).abs() < 0.15, "{ball:?}");
}

#[test]
fn obstacles_are_kept_apart_believed_when_seen_again_and_forgotten() {
    let mut robot = Glider::new(field(), Pose::default(), 0);
    let (mut filter, settings) = (ObstacleFilter::default(), ObstacleTracking::default());
    let mut watch = |frames: u32, ys: &[f32]| {
        let maps = (0..frames).map(|_| {
            robot.time += Duration::from_secs_f32(FRAME);
            let time = robot.time;
            let seen = ys
                .iter()
                .map(|&y| (robot.sight(Point::new(1.0, y, 0.0)), 0.2));
            filter.update(time, seen, &settings)
        });
        maps.last().unwrap().obstacles
    };
    assert_eq!(watch(1, &[-1.5]), []);
    let known = watch(30, &[-0.3, 0.3]);
    assert_eq!(known.len(), 2);
    assert!((known[1].position - Point::new(1.0, 0.3, 0.0)).norm() < 0.1);
    assert_eq!(watch(90, &[]), known);
    assert_eq!(watch(45, &[]), []);
}
