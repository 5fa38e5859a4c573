//! The vision pipeline with a body, with two cameras, and in a changing light.

use std::time::Duration;

use darwin::sensing::Sensors;
use darwin::vision::{self, Balls, Circle, FieldLines, GoalPosts, Image, Obstacles, Scene};
use darwin_body::{Point, Rotation, Side, Transform};
use darwin_simulator::Posture;
use nalgebra::Vector2;
use nuclear_ros::config::{Layers, Settings};
use nuclear_ros::{Builder, PowerPlant, Probe, Source, Time};

use crate::athlete::Athlete;
use crate::rig::Rig;

fn pipeline(found: &Probe<Balls>) -> Builder {
    vision::install(PowerPlant::builder().provide(Layers::empty())).install(found.clone())
}

fn frame(name: &str, millis: u64) -> Image {
    let ball = Circle::new(40.0, 40.0, 8.0);
    let image = Scene::field(80, 60, 10)
        .ball(ball, Scene::ORANGE)
        .into_image();
    image.stamped(name, Time::ZERO + Duration::from_millis(millis))
}

/// A robot that walks along x at 1 m/s.
fn sensors(millis: u64, support: Option<Side>) -> Sensors {
    let place = |z| Point::new(millis as f32 / 1000.0, 0.0, z);
    Sensors {
        time: Time::ZERO + Duration::from_millis(millis),
        support,
        torso_to_odometry: Transform::new(place(0.3), Rotation::default()),
        camera_to_odometry: Transform::new(place(0.4), Rotation::default()),
        ..Sensors::default()
    }
}

#[test]
fn a_frame_gets_the_pose_of_its_own_moment_if_that_is_known() {
    let (found, lines) = (Probe::new(), Probe::<FieldLines>::new());
    let plant = pipeline(&found).install(lines.clone());
    let (camera, body) = (plant.emitter::<Image>(), plant.emitter::<Sensors>());
    let mut plant = plant.stepped().unwrap();
    for millis in (0..200).step_by(8) {
        body.send(sensors(millis, (millis < 150).then_some(Side::Left)));
    }
    let mut viewpoint_at = |millis| {
        camera.send(frame("", millis));
        plant.settle();
        found.take()[0].frame.viewpoint
    };

    let viewpoint = viewpoint_at(43).unwrap();
    assert!((viewpoint.position - Point::new(0.043, 0.0, 0.0)).norm() < 1e-5);
    assert_eq!(viewpoint.lens.size, [80.0, 60.0].into());
    assert_eq!(viewpoint_at(180), None, "it is off its feet");
    assert_eq!(viewpoint_at(300), None, "its sensors have stopped");
    assert_eq!(lines.take().len(), 1);
}

#[test]
fn a_flood_from_one_camera_drops_only_its_own_older_frames() {
    let found = Probe::new();
    let plant = pipeline(&found);
    let [left, right] = ["left", "right"].map(|name| plant.emitter::<Image>().in_source(name));
    let mut plant = plant.stepped().unwrap();
    for round in 0..5 {
        right.send(frame("only", round));
        for name in ["old", "newer", "newest"] {
            left.send(frame(name, round));
        }
        plant.settle();
        let searched = found.take();
        let searched = searched.iter().map(|it| (it.frame.camera, &*it.frame.name));
        let expected = [
            (Source::new("right"), "only"),
            (Source::new("left"), "newest"),
        ];
        assert_eq!(Vec::from_iter(searched), expected);
    }
}

#[test]
fn a_walking_robot_sights_the_ball_about_as_well_as_it_says() {
    let (found, posts, obstacles) = (
        Probe::<Balls>::new(),
        Probe::<GoalPosts>::new(),
        Probe::<Obstacles>::new(),
    );
    let plan = Rig::plan(Posture::Standing)
        .with_camera()
        .with(vision::install);
    let plan = plan
        .install(found.clone())
        .install(posts.clone())
        .install(obstacles.clone());
    let mut robot = Athlete::standing(plan);
    let ball = Vector2::new(1.25, -1.85);
    robot.place_ball(ball);
    robot.walk(Some(0.15));
    robot.advance(1.5);
    found.take();

    let mut truths = Vec::new();
    robot.watch(3.0, |truth| truths.push((truth.time, truth.torso)));
    let frames = found.take();
    let errors: Vec<[f32; 2]> = (frames.iter().skip(2))
        .map(|found| {
            let taken = found.frame.taken - Time::ZERO;
            let (_, torso) = truths.iter().min_by_key(|it| it.0.abs_diff(taken)).unwrap();
            let (sighting, offset) = (found.balls[0].sighting.unwrap(), ball - torso.position());
            let bearing = offset.y.atan2(offset.x) - torso.heading();
            [
                (sighting.bearing - bearing) / sighting.bearing_deviation,
                (sighting.distance - offset.norm()) / sighting.distance_deviation,
            ]
        })
        .collect();
    let rms = [0, 1]
        .map(|i| (errors.iter().map(|it| it[i].powi(2)).sum::<f32>() / errors.len() as f32).sqrt());
    println!(
        "RMS of {} bearings and distances, in stated deviations: {rms:?}",
        errors.len()
    );
    assert!(errors.len() > 80 && rms.iter().all(|&it| it < 1.5));
    assert!(posts.take().len() >= frames.len());
    assert!(obstacles.take().iter().all(|it| it.obstacles.is_empty()));
}

/// Greener lamps, five times as bright, clip the ball's red, which turns it yellow.
#[test]
fn the_light_adapter_keeps_a_ball_that_is_lost_without_it() {
    let sees_afterwards = |adapts| {
        let found = Probe::<Balls>::new();
        let plan = Rig::plan(Posture::Standing)
            .with_camera()
            .set("simulated_camera.light.drift", "0")
            .set("classifier.ball_hue", "[4, 18, 25, 39]")
            .with(vision::install);
        let mut rig = plan.install(found.clone()).start();
        rig.handle()
            .set_reactor_enabled("LightAdapter", adapts)
            .unwrap();
        rig.place_ball(Vector2::new(0.6, -2.0));
        let sees = |rig: &mut Rig| {
            rig.advance(1.2);
            !found.take().last().unwrap().balls.is_empty()
        };
        assert!(sees(&mut rig));
        let lamps = [
            ("light.level", "5"),
            ("colours.ball", "[200, 112, 41]"),
            ("colours.carpet", "[53, 122, 61]"),
        ];
        let lamps =
            lamps.map(|(key, yaml)| (format!("simulated_camera.{key}"), yaml.parse().unwrap()));
        Settings::of(rig.handle()).set("the test", lamps).unwrap();
        sees(&mut rig)
    };
    assert_eq!([true, false].map(sees_afterwards), [true, false]);
}
