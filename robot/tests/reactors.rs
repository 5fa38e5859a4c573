//! The reactors, in plants that are stepped on a virtual clock.

use std::fs;
use std::path::Path;
use std::time::Duration;

use darwin::camera::{FRAME_PERIOD, RollingBall};
use darwin::roles::{Options, Role, Vision};
use darwin::vision::{BallDetector, Balls, Classifier, FieldFinder, Image, Scene};
use nuclear_ros::{PowerPlant, Probe, SteppedPlant, Time};

use crate::folders::folder_of;

fn start(vision: Vision, options: &Options) -> (SteppedPlant, Probe<Balls>) {
    let found = Probe::new();
    let plant = Role::Vision(vision)
        .plant(options)
        .unwrap()
        .install(found.clone());
    (plant.stepped().unwrap(), found)
}

fn play(folder: &Path, looping: bool) -> (SteppedPlant, Probe<Balls>) {
    start(
        Vision {
            folder: Some(folder.into()),
            looping,
            ..Vision::default()
        },
        &Options::default(),
    )
}

fn names(found: &Probe<Balls>) -> Vec<String> {
    found
        .take()
        .iter()
        .map(|found| found.frame.name.to_string())
        .collect()
}

#[test]
fn the_generated_ball_is_found_where_it_is_and_not_when_it_has_left() {
    let (mut plant, found) = start(
        Vision::default(),
        &Options {
            seed: 3,
            ..Options::default()
        },
    );
    plant.advance(Duration::from_secs(5));
    let found = found.take();
    assert_eq!(found.len(), 150);

    let (mut in_view, mut gone) = (0, 0);
    for Balls { frame, balls } in found.iter().map(AsRef::as_ref) {
        let truth = RollingBall::new(3).at(frame.taken - Time::ZERO);
        let inside_by = truth.centre.x.min(640.0 - truth.centre.x);
        if inside_by > truth.radius {
            assert_eq!(balls.len(), 1, "{frame:?}");
            assert!(
                balls[0].outline.centre.distance(truth.centre) < 2.0,
                "{balls:?} {truth:?}"
            );
            in_view += 1;
        } else if inside_by < -truth.radius {
            assert_eq!(balls, &[], "{frame:?}");
            gone += 1;
        }
    }
    assert!(
        in_view > 30 && gone > 10,
        "{in_view} frames with the ball, {gone} without"
    );
}

#[test]
fn of_a_burst_of_frames_only_the_newest_is_searched() {
    let found = Probe::new();
    let plant = PowerPlant::builder()
        .install(Classifier::default())
        .install(FieldFinder)
        .install(BallDetector::default())
        .install(found.clone());
    let camera = plant.emitter::<Image>();
    let mut plant = plant.stepped().unwrap();
    for name in ["old", "newer", "newest"] {
        let mut image = Scene::field(32, 24, 8).into_image();
        image.frame.name = name.into();
        camera.send(image);
    }
    plant.settle();
    assert_eq!(names(&found), ["newest"]);
}

#[test]
fn a_folder_is_played_once_in_name_order_and_then_the_plant_stops() {
    let folder = folder_of(&["c.png", "a.png", "b.jpg"]);
    let (mut plant, found) = play(folder.path(), false);
    plant.advance(FRAME_PERIOD);
    assert_eq!(names(&found), ["a.png", "b.jpg", "c.png"]);
    assert!(plant.is_stopped());
}

#[test]
fn a_loop_runs_at_the_cameras_rate_past_unreadable_files() {
    let folder = folder_of(&["a.png", "c.png"]);
    fs::write(folder.path().join("b.png"), "broken").unwrap();
    let (mut plant, found) = play(folder.path(), true);
    plant.advance(4 * FRAME_PERIOD);
    assert_eq!(names(&found), ["a.png", "c.png", "a.png", "c.png", "a.png"]);
    assert!(!plant.is_stopped());
}

#[test]
fn a_loop_fails_once_its_frames_are_gone() {
    let folder = folder_of(&["a.png"]);
    let (mut plant, _) = play(folder.path(), true);
    plant.advance(FRAME_PERIOD);
    fs::remove_file(folder.path().join("a.png")).unwrap();
    plant.advance(FRAME_PERIOD);
    assert!(
        plant
            .shutdown()
            .unwrap_err()
            .to_string()
            .contains("none of the frames")
    );
}
