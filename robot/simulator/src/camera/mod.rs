//! The simulated camera's pictures.
//!
//! Everything is a convex shape, which is drawn from far to near as one span in each row, straight
//! into YUYV. Only the carpet and spheres work out a colour for each pair of pixels.

mod canvas;
mod carpet;
mod figure;
mod hall;
mod light;
mod painter;
mod pitch;
mod polygon;
mod scene;
mod sensor;
mod settings;
mod sphere;
mod view;

use std::f64::consts::TAU;
use std::time::Duration;

use glam::Vec3A;

use self::canvas::Canvas;
use self::carpet::Carpet;
use self::hall::{CEILING, Hall};
use self::light::Light;
use self::painter::Painter;
use self::pitch::Pitch;
pub use self::scene::Scene;
pub(crate) use self::scene::{Figure, affine};
use self::sensor::{Flaws, Sensor};
pub use self::settings::{CameraSettings, Colours, LightSettings};
pub use self::view::Optics;
use self::view::View;
use crate::chance::{Chance, Purpose};
use crate::{RobotId, World};

/// Draws what one robot's camera sees. The robots of a world share its hall and its light.
pub struct Renderer {
    pitch: Pitch,
    carpet: Carpet,
    hall: Hall,
    /// Where the light's two swings start, in turns.
    phases: [f32; 2],
    sensor: Option<Sensor>,
    noise: Chance,
}

/// Something on the field that may hide something else.
enum Thing<'a> {
    Bar([Vec3A; 2]),
    Ball,
    Robot { figure: &'a Figure, is_viewer: bool },
}

impl Renderer {
    /// The world's seed decides the hall, the carpet's wear, the light's drift and the noise.
    pub fn new(world: &World, robot: RobotId) -> Self {
        let mut chance = Chance::for_purpose(world.seed(), Purpose::Pictures);
        let pitch = Pitch::new(world.field());
        Self {
            carpet: Carpet::new(&mut chance),
            hall: Hall::new(pitch.half, &mut chance),
            pitch,
            phases: [(); 2].map(|()| chance.between(0.0, 1.0)),
            sensor: None,
            noise: (0..=robot.0).fold(chance, |mut chance, _| chance.fork()),
        }
    }

    /// The rows of a picture, in the YUYV of BT.601's limited range.
    ///
    /// # Panics
    ///
    /// If the picture is less than two pixels wide.
    pub fn render(&mut self, scene: &Scene, optics: &Optics, settings: &CameraSettings) -> Vec<u8> {
        let view = View::new(&scene.camera, optics);
        let light = self.light(scene.time, &settings.light);
        let mut painter = Painter {
            canvas: Canvas::new(optics.size, light.on(CEILING, Vec3A::NEG_Z)),
            view: &view,
            light,
        };
        self.draw_hall(&mut painter, optics, &settings.colours);
        self.draw_markings_and_shadows(&mut painter, scene);
        painter.patches(&self.pitch.nets);
        self.draw_things(&mut painter, scene, &settings.colours);

        let flaws = Flaws {
            size: optics.size,
            noise: settings.noise,
            vignette: settings.vignette,
        };
        self.sensor.take_if(|sensor| sensor.flaws != flaws);
        let sensor = (self.sensor).get_or_insert_with(|| Sensor::new(flaws, &mut self.noise));
        let mut yuyv = painter.canvas.into_bytes();
        sensor.expose(&mut yuyv, &mut self.noise);
        yuyv
    }

    /// Two swings whose periods have no common multiple, so that the drift never repeats.
    fn light(&self, time: Duration, settings: &LightSettings) -> Light {
        let turns = time.as_secs_f64() / f64::from(settings.drift_period);
        let swing = |rate: f64, phase: f32| (TAU * (turns * rate + f64::from(phase))).sin() as f32;
        let wander = 0.7 * swing(1.0, self.phases[0]) + 0.3 * swing(7f64.sqrt(), self.phases[1]);
        Light {
            level: settings.level * (settings.drift * wander).exp2(),
        }
    }

    fn draw_hall(&self, painter: &mut Painter, optics: &Optics, colours: &Colours) {
        let [width, height] = optics.size;
        let carpet = painter.outline(self.pitch.carpet());
        painter.canvas.rows = painter.canvas.covered_from(&carpet);
        self.hall.draw(painter);
        painter.canvas.rows = height;
        let pile = (self.carpet).paint(painter.view, width, painter.light, colours.carpet);
        painter.canvas.draw(&carpet, pile);
    }

    fn draw_markings_and_shadows(&self, painter: &mut Painter, scene: &Scene) {
        painter.patches(&self.pitch.markings);
        painter.shadow(scene.ball.translation, 1.15 * scene.ball_radius, 0.6);
        for &[foot, _] in &self.pitch.posts {
            painter.shadow(foot, 1.8 * self.pitch.post_radius, 0.4);
        }
        for figure in &scene.figures {
            figure.draw_shadow(painter);
        }
    }

    /// All of these stand on the floor, so the nearer in plan is the one in front.
    fn draw_things(&self, painter: &mut Painter, scene: &Scene, colours: &Colours) {
        let distance = |place: Vec3A| (place - painter.view.eye).with_z(0.0).length();
        let posts = (self.pitch.posts.iter()).map(|&it| (distance(it[0]), Thing::Bar(it)));
        // A crossbar is drawn just after the nearer of its posts, on which it rests.
        let crossbars = (self.pitch.crossbars.iter()).map(|&[left, right]| {
            let nearest = distance(left).min(distance(right)) - 2.0 * self.pitch.post_radius;
            (nearest, Thing::Bar([left, right]))
        });
        let robots = scene.figures.iter().enumerate().map(|(index, figure)| {
            let is_viewer = index == scene.viewer;
            let robot = Thing::Robot { figure, is_viewer };
            (distance(figure.position()), robot)
        });
        let ball = (distance(scene.ball.translation), Thing::Ball);
        let mut things: Vec<_> = posts.chain(crossbars).chain(robots).chain([ball]).collect();
        things.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, thing) in things {
            match thing {
                Thing::Bar(ends) => painter.cylinder(ends, self.pitch.post_radius, colours.goals),
                Thing::Ball => {
                    let (centre, band) = (scene.ball.translation, scene.ball.matrix3.x_axis);
                    painter.sphere(centre, scene.ball_radius, colours.ball, band);
                }
                Thing::Robot { figure, is_viewer } => figure.draw(painter, is_viewer),
            }
        }
    }
}
