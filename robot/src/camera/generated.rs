//! A camera that needs no hardware and no files.

use std::f64::consts::TAU;
use std::time::Duration;

use nuclear_ros::{Priority, Reactions, Reactor, Time};

use super::FRAME_PERIOD;
use crate::vision::{Circle, Image, Scene};

const WIDTH: usize = 640;
const HEIGHT: usize = 480;
const HORIZON: usize = 120;

/// The path of a ball that rolls to and fro, and leaves the view on either side.
#[derive(Clone, Copy, Debug)]
pub struct RollingBall {
    /// Where in its swings across and along the field the ball starts, in turns.
    phases: [f64; 2],
}

impl RollingBall {
    /// The path that `seed` chooses.
    pub fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        // The ball starts near the middle, going either way, so that even a short run sees it.
        let across = 0.5 * f64::from(random.bool()) + 0.1 * (random.f64() - 0.5);
        Self {
            phases: [across, random.f64()],
        }
    }

    /// Where the ball is in the image, `elapsed` after the start.
    pub fn at(&self, elapsed: Duration) -> Circle {
        let swing = |period_s: f64, phase: f64| {
            (TAU * (elapsed.as_secs_f64() / period_s + phase)).sin() as f32
        };
        let x = WIDTH as f32 * (0.5 + 0.62 * swing(16.0, self.phases[0]));
        let below_horizon = 180.0 + 120.0 * swing(7.0, self.phases[1]);
        Circle::new(x, HORIZON as f32 + below_horizon, 0.13 * below_horizon)
    }
}

/// Emits a painted [`Image`] of a [`RollingBall`] 30 times a second.
pub(crate) struct GeneratedCamera {
    background: Scene,
    ball: RollingBall,
    started: Time,
    frames: u64,
}

impl Reactor for GeneratedCamera {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::start).startup();
        reactions
            .on(Self::capture)
            .every(FRAME_PERIOD)
            .priority(Priority::Low);
    }
}

impl GeneratedCamera {
    /// A camera whose ball and noise follow from `seed`.
    pub(crate) fn new(seed: u64) -> Self {
        let background = Scene::field(WIDTH, HEIGHT, HORIZON)
            // A banner in a ball's colour and a robot, which vision must not be fooled by.
            .block(60..220, 50..100, Scene::YELLOW)
            .block(450..480, 80..150, Scene::BLACK)
            .noise(6, seed);
        Self {
            background,
            ball: RollingBall::new(seed),
            started: Time::ZERO,
            frames: 0,
        }
    }

    fn start(&mut self, now: Time) {
        self.started = now;
    }

    fn capture(&mut self, now: Time) -> Image {
        self.frames += 1;
        let ball = self.ball.at(now - self.started);
        let scene = self.background.clone().ball(ball, Scene::ORANGE);
        let name = format!("frame-{:06}", self.frames);
        scene.into_image().stamped(name, now)
    }
}
