//! Frames from the simulator's renderer, each with the truth about it.

use std::f32::consts::{PI, TAU};

use darwin_body::{Joint, Point, STANCE, Transform, Vector};
use darwin_field::Dimensions;
use darwin_simulator::{
    CameraSettings, Optics, Placement, Posture, Renderer, RobotId, Settings, World,
};
use darwin_vision::{Image, Lens, Vec2, Viewpoint};
use glam::Vec3;
use nalgebra::{UnitQuaternion, Vector2, Vector3};

/// A field with one robot that looks, and two that are looked at.
pub(crate) struct Stage {
    pub(crate) field: Dimensions,
    pub(crate) camera: CameraSettings,
    /// The error that is put into each frame's viewpoint, and stated in it.
    pub(crate) angle_deviation: f32,
    pub(crate) world: World,
    pub(crate) robots: [RobotId; 3],
    pub(crate) renderer: Renderer,
    random: fastrand::Rng,
}

/// One frame, and where things truly were. Odometry's frame is the field's here.
pub(crate) struct Shot {
    pub(crate) image: Image,
    pub(crate) truth: Viewpoint,
    pub(crate) ball: Vec2,
    pub(crate) others: [Vec2; 2],
}

pub(crate) const OPTICS: Optics = Optics {
    size: [640, 480],
    focal_length: [554.256; 2],
    centre: [320.0, 240.0],
};

impl Stage {
    pub(crate) fn new(seed: u64) -> Self {
        let field = Dimensions::default();
        let mut world = World::on(&field, &Settings::default(), seed);
        let robots = [(); 3].map(|()| world.add_robot(&Placement::new(Posture::Standing)));
        Self {
            field,
            camera: CameraSettings::default(),
            angle_deviation: 0.012,
            renderer: Renderer::new(&world, robots[0]),
            world,
            robots,
            random: fastrand::Rng::with_seed(seed),
        }
    }

    /// Everything at random, with the ball from the feet to across the field, and the head turned
    /// so roughly towards it that the frame often cuts or misses it.
    pub(crate) fn shoot(&mut self) -> Shot {
        let distance = 0.13 * 42f32.powf(self.random.f32().powf(0.75));
        let (place, ball) = loop {
            let place = self.somewhere();
            let ball = place + Vec2::from_angle(TAU * self.random.f32()) * distance;
            if ball.x.abs() < self.field.length / 2.0 && ball.y.abs() < self.field.width / 2.0 {
                break (place, ball);
            }
        };
        let bearing = self.within(1.2);
        let pan = bearing + self.within(0.6);
        let tilt = (0.38 / place.distance(ball)).atan() - 0.2 + self.within(0.42);
        let mut angles = STANCE;
        (angles[Joint::HeadPan], angles[Joint::HeadTilt]) = (pan, tilt.clamp(-0.3, 1.1));
        let heading = (ball - place).to_angle() - bearing;
        let standing = |at: Vec2| Placement::new(Posture::Standing).at(at.x, at.y);
        let viewer = standing(place).facing(heading).with_angles(angles);
        self.world.place(self.robots[0], &viewer);
        self.world.place_ball(Vector2::new(ball.x, ball.y));

        let mut others = [place; 2];
        for i in 0..2 {
            let is_clear =
                |it: Vec2| it.distance(ball) > 0.17 && others.iter().all(|o| o.distance(it) > 0.4);
            let mut spots = std::iter::repeat_with(|| self.somewhere());
            others[i] = spots
                .find(|&it| is_clear(it) && it.distance(place) > 0.4)
                .unwrap();
            let placement = standing(others[i]).facing(self.within(PI));
            self.world.place(self.robots[i + 1], &placement);
        }
        self.shoot_again()
    }

    /// Another frame of things as they are.
    pub(crate) fn shoot_again(&mut self) -> Shot {
        let truths = self.robots.map(|robot| self.world.truth(robot));
        let [place, others @ ..] = truths.each_ref().map(|it| flat(it.torso.position()));
        let truth = Viewpoint {
            position: Point::new(place.x, place.y, 0.0),
            heading: truths[0].torso.heading(),
            camera_to_odometry: Transform::from_raw(truths[0].camera.pose),
            lens: Lens::default(),
            angle_deviation: self.angle_deviation,
        };
        // The sum of three even draws is near enough to normal, and has a deviation of 1.
        let error = Vector3::from_fn(|_, _| (0..3).map(|_| self.within(1.0)).sum::<f32>());
        let believed = truths[0].camera.pose * UnitQuaternion::new(error * self.angle_deviation);

        let scene = self.world.scene(self.robots[0]);
        let mut image = Image::from_yuyv(
            640,
            480,
            self.renderer.render(&scene, &OPTICS, &self.camera),
        );
        image.frame.viewpoint = Some(Viewpoint {
            camera_to_odometry: Transform::from_raw(believed),
            ..truth
        });
        Shot {
            image,
            truth,
            ball: flat(truths[0].ball.position()),
            others,
        }
    }

    fn somewhere(&mut self) -> Vec2 {
        let (x, y) = (self.field.length / 2.0 - 0.2, self.field.width / 2.0);
        Vec2::new(self.within(x), self.within(y))
    }

    fn within(&mut self, limit: f32) -> f32 {
        limit * (2.0 * self.random.f32() - 1.0)
    }
}

impl Shot {
    /// The robot's place.
    pub(crate) fn place(&self) -> Vec2 {
        Vec2::new(self.truth.position.x, self.truth.position.y)
    }

    /// Where a point of the field appears, in the frame or not.
    pub(crate) fn pixel(&self, point: Vec3) -> Option<Vec2> {
        let seen = self.truth.camera_to_odometry.inverse() * Point::new(point.x, point.y, point.z);
        self.truth.lens.pixel(Vector::new(seen.x, seen.y, seen.z))
    }
}

fn flat(place: Vector2<f32>) -> Vec2 {
    Vec2::new(place.x, place.y)
}
