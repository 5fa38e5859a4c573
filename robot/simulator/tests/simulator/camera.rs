//! The pictures: things appear where a pinhole puts them, in light and noise as they are set.

use std::f32::consts::PI;

use darwin_body::{Joint, STANCE};
use darwin_simulator::{
    CameraSettings, Optics, Placement, Posture, Renderer, RobotId, Settings, Spot, World,
};
use nalgebra::{Isometry3, Point3, UnitQuaternion, Vector2};
use nuclear_ros_config::ConfigFile;

use crate::{assert_near, exact, seconds, world_with};

const OPTICS: Optics = Optics {
    size: [640, 480],
    focal_length: [554.0, 554.0],
    centre: [320.0, 240.0],
};

struct Picture {
    yuyv: Vec<u8>,
    camera: Isometry3<f32>,
}

impl Picture {
    fn of(world: &World, camera: Isometry3<f32>, settings: &CameraSettings) -> Self {
        let scene = world.scene(RobotId::FIRST).seen_from(&camera);
        let yuyv = Renderer::new(world, RobotId::FIRST).render(&scene, &OPTICS, settings);
        Self { yuyv, camera }
    }

    fn project(&self, point: [f32; 3]) -> Vector2<f32> {
        let seen = self.camera.inverse() * Point3::from(point);
        Vector2::from(OPTICS.centre) - seen.yz().coords * OPTICS.focal_length[0] / seen.x
    }

    fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        let pair = &self.yuyv[(y * 640 + x) / 2 * 4..];
        [pair[x % 2 * 2], pair[1], pair[3]]
    }

    /// The middles of one pixel in `step`, with their colours.
    fn pixels(&self, step: usize) -> impl Iterator<Item = (Vector2<f32>, [u8; 3])> {
        let places = (0..640 * 480).step_by(step).map(|it| (it % 640, it / 640));
        places.map(|(x, y)| (Vector2::new(x, y).cast().add_scalar(0.5), self.pixel(x, y)))
    }

    fn shows(&self, point: [f32; 3]) -> &'static str {
        let at = self.project(point);
        name(self.pixel(at.x as usize, at.y as usize))
    }

    fn mean_luma(&self) -> f32 {
        let lumas = self.yuyv.iter().step_by(30).map(|&luma| f32::from(luma));
        lumas.sum::<f32>() / (self.yuyv.len() / 30) as f32 - 16.0
    }
}

fn name(yuv: [u8; 3]) -> &'static str {
    match yuv {
        [_, _, 146..=255] => "orange",
        [_, 0..95, _] => "yellow",
        [165..=255, ..] => "white",
        [_, _, 0..118] => "green",
        _ => "grey",
    }
}

/// At a head's height, with a little roll.
fn looking(x: f32, y: f32, heading: f32, down: f32) -> Isometry3<f32> {
    let turn = UnitQuaternion::from_euler_angles(0.05, down, heading);
    Isometry3::from_parts([x, y, 0.42].into(), turn)
}

fn steady() -> CameraSettings {
    let mut settings = CameraSettings::default();
    settings.light.drift = 0.0;
    settings
}

/// With the robot out of sight.
fn field(settings: &Settings) -> World {
    world_with(settings, Placement::new(Posture::Standing).at(-50.0, 0.0)).0
}

#[test]
fn the_ball_has_the_place_and_the_size_that_a_pinhole_gives_it() {
    let world = field(&exact());
    for (distance, down) in [(0.4, 0.7), (1.0, 0.45), (2.5, 0.45)] {
        let picture = Picture::of(&world, looking(-distance, 0.03, 0.0, down), &steady());
        let centre = picture.project([0.0, 0.0, 0.05]);
        let radius = OPTICS.focal_length[0] * 0.05 / distance.hypot(0.37);
        let ball: Vec<_> = (picture.pixels(1))
            .filter(|&(at, yuv)| name(yuv) == "orange" && (at - centre).norm() < 2.0 * radius)
            .map(|(at, _)| at)
            .collect();
        let found = ball.iter().sum::<Vector2<f32>>() / ball.len() as f32;
        assert_near((found - centre).norm(), 0.0, 1.0);
        assert_near((ball.len() as f32 / PI).sqrt() / radius, 1.0, 0.07);
    }
}

#[test]
fn lines_and_posts_are_where_the_field_has_them_at_both_ends() {
    let world = field(&exact());
    for (end, heading) in [(1.0, 0.0), (-1.0, PI)] {
        let picture = Picture::of(&world, looking(end * 0.3, 0.0, heading, 0.22), &steady());
        for ([x, y, z], expected) in [
            ([1.2, 0.0, 0.0], "white"),
            ([1.2, 0.1, 0.0], "green"),
            ([2.4, 0.9, 0.0], "white"),
            ([2.3, 0.9, 0.0], "green"),
            ([2.5, 0.9, 0.0], "green"),
            ([3.0, 0.8, 0.1], "yellow"),
            ([3.0, -0.8, 0.7], "yellow"),
            ([3.0, 0.0, 0.85], "yellow"),
            ([3.2, 1.0, 0.0], "green"),
        ] {
            let point = [end * x, y, z];
            assert_eq!(picture.shows(point), expected, "{point:?}");
        }
    }
}

#[test]
fn a_line_that_passes_behind_the_camera_is_drawn_only_ahead_of_it() {
    let picture = Picture::of(&field(&exact()), looking(-1.0, 2.0, 0.0, 0.8), &steady());
    for (at, yuv) in picture.pixels(37) {
        let off_axis = (at - Vector2::from(OPTICS.centre)) / OPTICS.focal_length[0];
        let ray = picture.camera * nalgebra::Vector3::new(1.0, -off_axis.x, -off_axis.y);
        let floor = picture.camera.translation.vector - ray * 0.42 / ray.z;
        match (floor.y - 2.0).abs() {
            _ if floor.x > -0.1 => {}
            ..0.022 => assert_eq!(name(yuv), "white", "{at}"),
            0.028.. => assert_ne!(name(yuv), "white", "{at}"),
            _ => {}
        }
    }
}

#[test]
fn a_robot_hides_the_ball_behind_it_and_not_the_one_before_it() {
    let mut settings = exact();
    let (x, y, heading) = (0.3, 0.0, 0.5 * PI);
    settings.obstacles.push(Spot { x, y, heading });
    let mut world = field(&settings);
    for (ball, is_seen) in [(0.1, true), (0.5, false)] {
        world.place_ball(Vector2::new(ball, 0.0));
        let picture = Picture::of(&world, looking(-1.0, 0.0, 0.0, 0.3), &steady());
        assert_eq!(picture.shows([ball, 0.0, 0.05]) == "orange", is_seen);
        assert_eq!(picture.shows([0.3, 0.0, 0.28]), "grey");
    }
}

#[test]
fn a_robot_that_looks_down_sees_its_own_knees() {
    let mut angles = STANCE;
    angles[Joint::HeadTilt] = 1.1;
    let standing = Placement::new(Posture::Standing).with_angles(angles);
    let (world, robot) = world_with(&exact(), standing.at(-1.0, 1.0));
    let (scene, truth) = (world.scene(robot), world.truth(robot));
    let picture = Picture {
        yuyv: Renderer::new(&world, robot).render(&scene, &OPTICS, &steady()),
        camera: truth.camera.pose,
    };
    let knee = truth.links[Joint::LeftKnee].pose.translation;
    assert_eq!(picture.shows([knee.x + 0.025, knee.y, knee.z]), "grey");
    assert_eq!(picture.shows([knee.x + 0.1, knee.y, knee.z]), "green");
}

#[test]
fn four_times_the_light_doubles_the_pixels_and_the_drift_stays_within_its_limit() {
    let (mut world, mut settings) = (field(&exact()), steady());
    let camera = looking(-2.0, 1.0, 0.0, 1.0);
    let full = Picture::of(&world, camera, &settings).mean_luma();
    settings.light.level = 0.25;
    let dim = Picture::of(&world, camera, &settings).mean_luma();
    assert_near(full / dim, 2.0, 0.03);

    (settings.light.drift, settings.light.drift_period) = (2.0, 0.4);
    let lumas = [(); 4].map(|()| {
        world.advance(seconds(0.1));
        Picture::of(&world, camera, &settings).mean_luma() / dim
    });
    assert!(lumas.iter().all(|it| (0.5..2.0).contains(it)), "{lumas:?}");
    assert!(lumas.iter().any(|&it| it < 0.9), "{lumas:?}");
    assert!(lumas.iter().any(|&it| it > 1.1), "{lumas:?}");
}

#[test]
fn each_frame_has_new_noise_and_a_seed_gives_the_same_frames() {
    let frames = |seed| {
        let mut world = World::new(&exact(), seed);
        let robot = world.add_robot(&Placement::new(Posture::Standing));
        let mut renderer = Renderer::new(&world, robot);
        [(); 2].map(|()| renderer.render(&world.scene(robot), &OPTICS, &steady()))
    };
    let [first, second] = frames(1);
    let lumas = first.iter().zip(&second).step_by(2);
    let squares: f64 = lumas.map(|(&a, &b)| f64::from(a.abs_diff(b)).powi(2)).sum();
    let deviation = (squares / (2.0 * 640.0 * 480.0)).sqrt();
    assert_near(deviation as f32, steady().noise, 0.15);
    assert!(frames(1)[0] == first && frames(2)[0] != first);
}

#[test]
fn any_pose_and_size_can_be_drawn() {
    let (world, robot) = world_with(&exact(), Placement::new(Posture::Standing));
    let mut renderer = Renderer::new(&world, robot);
    let mut random = fastrand::Rng::with_seed(0);
    for round in 0..600 {
        // Every other one is on a grid, and so level with faces and in line with edges.
        let mut pick = |step: f32, steps: i32| match round % 2 {
            0 => step * random.i32(-steps..=steps) as f32,
            _ => step * steps as f32 * (2.0 * random.f32() - 1.0),
        };
        let place = [pick(0.5, 8), pick(0.4, 3), pick(0.05, 8) + 0.35];
        let [roll, pitch, yaw] = [(); 3].map(|()| pick(PI / 2.0, 2));
        let turn = UnitQuaternion::from_euler_angles(roll, pitch, yaw);
        let scene = (world.scene(robot)).seen_from(&Isometry3::from_parts(place.into(), turn));
        let optics = Optics {
            size: [16 + 2 * (round / 100), 17],
            focal_length: [12.0, 14.0],
            centre: [8.0, 8.5],
        };
        let yuyv = renderer.render(&scene, &optics, &steady());
        assert_eq!(yuyv.len(), 2 * optics.size[0] * 17);
    }
}

#[test]
fn a_camera_that_cannot_be_drawn_is_refused_by_name() {
    let mut settings = CameraSettings::default();
    assert_eq!(settings.check(), Ok(()));
    settings.width = 321;
    assert_eq!(
        settings.check().unwrap_err(),
        "width must be even, found 321"
    );
    settings.light.level = -1.0;
    let error = settings.check().unwrap_err();
    assert_eq!(error, "light.level must be from 0 to 100, found -1");
}
