//! The field with everything on it.

use std::time::Duration;

use darwin_body::{Body, GRAVITY, Joint, Joints};
use darwin_field::Dimensions;
use nalgebra::{Vector2, Vector3};
use rapier3d_f64::prelude::{IntegrationParameters, PhysicsWorld, Vector};

use crate::ball::Ball;
use crate::camera::affine;
use crate::chance::{Chance, Purpose};
use crate::obstacle::Obstacle;
use crate::referee::{self, Referee};
use crate::robot::Robot;
use crate::{Command, Placement, Readings, Scene, Settings, Spot, Truth, field};

/// The world moves in steps of this length: two for each cycle of the bus.
pub const STEP: Duration = Duration::from_millis(4);

/// One of a [`World`]'s robots. It means nothing in another world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RobotId(pub(crate) usize);

impl RobotId {
    /// The first that a world is given.
    pub const FIRST: Self = Self(0);

    /// The ids that a world gives out, from the first on.
    pub fn in_order() -> impl Iterator<Item = Self> {
        (0..).map(Self)
    }
}

/// A field, a ball and robots. The same settings, seed and calls give the same run.
pub struct World {
    field: Dimensions,
    settings: Settings,
    seed: u64,
    chance: Chance,
    physics: PhysicsWorld,
    ball: Ball,
    robots: Vec<Robot>,
    obstacles: Vec<Obstacle>,
    referee: Option<Referee>,
    time: Duration,
    /// What [`Self::advance`] was asked for beyond the last whole step.
    owed: Duration,
}

impl World {
    /// The 6 × 4 m field with the ball on the centre spot, and no robot yet.
    pub fn new(settings: &Settings, seed: u64) -> Self {
        Self::on(&Dimensions::default(), settings, seed)
    }

    /// The same on any field.
    pub fn on(field: &Dimensions, settings: &Settings, seed: u64) -> Self {
        let mut chance = Chance::new(seed);
        let mut settings = settings.clone();
        settings.floor.friction += chance.within(settings.variation.friction);
        let mut physics = PhysicsWorld {
            gravity: Vector::NEG_Z * f64::from(GRAVITY),
            integration_parameters: IntegrationParameters {
                dt: STEP.as_secs_f64(),
                // These are sub-steps, each of which factorises the mass matrices anew.
                num_solver_iterations: 1,
                // With fewer, standing feet creep.
                num_internal_pgs_iterations: 4,
                contact_recycling: false,
                // Nothing here moves further in a step than contacts are predicted.
                max_ccd_substeps: 0,
                ..IntegrationParameters::default()
            },
            ..PhysicsWorld::default()
        };
        let friction = settings.floor.friction;
        field::build(&mut physics, field, friction);
        Self {
            ball: Ball::new(&mut physics, field.ball_diameter, &settings),
            obstacles: (settings.obstacles.iter())
                .map(|&spot| Obstacle::new(&mut physics, spot, friction))
                .collect(),
            referee: None,
            field: *field,
            settings,
            seed,
            chance,
            physics,
            robots: Vec::new(),
            time: Duration::ZERO,
            owed: Duration::ZERO,
        }
    }

    /// Adds a Darwin-OP.
    pub fn add_robot(&mut self, placement: &Placement) -> RobotId {
        let (body, chance) = (Body::darwin(), self.chance.fork());
        let robot = Robot::new(&mut self.physics, body, &self.settings, chance);
        self.robots.push(robot);
        let id = RobotId(self.robots.len() - 1);
        self.place(id, placement);
        id
    }

    /// Its robots, in the order in which they were added.
    pub fn robots(&self) -> impl Iterator<Item = RobotId> + use<> {
        (0..self.robots.len()).map(RobotId)
    }

    /// Picks a robot up and puts it down again, give or take the [`Variation`](crate::Variation).
    pub fn place(&mut self, robot: RobotId, placement: &Placement) {
        self.robots[robot.0].place(&mut self.physics, placement, &self.settings);
    }

    /// Puts the ball on the floor, at rest.
    pub fn place_ball(&mut self, at: Vector2<f32>) {
        self.roll_ball(at, Vector2::zeros());
    }

    /// Puts the ball on the floor, rolling.
    pub fn roll_ball(&mut self, from: Vector2<f32>, velocity: Vector2<f32>) {
        self.ball.place(&mut self.physics, from, velocity);
    }

    /// What the seed chooses for a game: one of the field's legal starts, and a place for the ball.
    pub fn draw_lots(&self) -> (Spot, Vector2<f32>) {
        let mut chance = Chance::for_purpose(self.seed, Purpose::LineUp);
        let starts = self.field.starts();
        let start = starts[chance.below(starts.len())];
        (start.into(), referee::anywhere(&self.field, &mut chance))
    }

    /// Puts the ball down as near to `ball` as the robots allow. From now on a referee puts it back
    /// after a goal, and when it leaves the field.
    pub fn begin_game(&mut self, ball: Vector2<f32>) {
        self.referee = Some(Referee::default());
        self.drop_ball(ball);
    }

    /// Shoves the torso's centre of mass over the next 0.1 s, in place of any shove under way.
    /// The impulse is in N·s along the field's axes.
    pub fn push(&mut self, robot: RobotId, impulse: Vector3<f32>) {
        self.robots[robot.0].pushes.begin(impulse);
    }

    /// Tells one servo what to do from now on. `None` switches its motor off.
    pub fn command(&mut self, robot: RobotId, joint: Joint, command: Option<Command>) {
        self.robots[robot.0].servos[joint].command = command;
    }

    /// Sends every servo to its angle, with the maker's gain.
    pub fn reach(&mut self, robot: RobotId, angles: &Joints<f32>) {
        for (joint, &angle) in angles.iter() {
            self.command(robot, joint, Some(Command::to(angle)));
        }
    }

    /// Switches every motor off.
    pub fn relax(&mut self, robot: RobotId) {
        for joint in Joint::ALL {
            self.command(robot, joint, None);
        }
    }

    /// Runs for `duration`. What is less than a [`STEP`] is carried over to the next call.
    pub fn advance(&mut self, duration: Duration) {
        self.owed += duration;
        while let Some(rest) = self.owed.checked_sub(STEP) {
            self.owed = rest;
            self.step();
        }
    }

    /// How long it has run.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// Its field.
    pub fn field(&self) -> &Dimensions {
        &self.field
    }

    /// Its settings, with the friction that the seed chose.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// What a robot's own sensors say.
    pub fn readings(&self, robot: RobotId) -> Readings {
        self.robots[robot.0].readings(&self.physics, &self.settings)
    }

    /// What is really so.
    pub fn truth(&self, robot: RobotId) -> Truth {
        let ball = self.ball.motion(&self.physics);
        self.robots[robot.0].truth(&self.physics, self.time, ball, self.ball.score)
    }

    /// What a robot's camera has before it.
    pub fn scene(&self, robot: RobotId) -> Scene {
        let robots = self.robots.iter().map(|it| it.figure(&self.physics));
        let obstacles = self.obstacles.iter().map(|it| it.figure.clone());
        Scene {
            time: self.time,
            camera: affine(&self.robots[robot.0].camera(&self.physics)),
            ball: affine(&self.ball.motion(&self.physics).pose),
            ball_radius: self.field.ball_diameter / 2.0,
            figures: robots.chain(obstacles).collect(),
            viewer: robot.0,
        }
    }

    /// How far it is behind what it was asked to [`advance`](Self::advance) to: less than a [`STEP`].
    pub fn lag(&self) -> Duration {
        self.owed
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    fn drop_ball(&mut self, near: Vector2<f32>) {
        let robots = self.robots.iter().map(|it| it.position(&self.physics));
        let robots: Vec<_> = (robots.chain(self.obstacles.iter().map(|it| it.position))).collect();
        self.place_ball(referee::clear_of(&robots, near));
    }

    fn step(&mut self) {
        for robot in &mut self.robots {
            robot.act(&mut self.physics, &self.settings);
        }
        self.physics.step();
        self.time += STEP;
        for robot in &mut self.robots {
            robot.feel(&self.physics, &self.settings);
        }
        self.ball.keep_score(&self.physics, &self.field);
        if let Some(referee) = &mut self.referee {
            let ball = self.ball.motion(&self.physics).position();
            if let Some(place) = referee.watch(ball, self.ball.score, &self.field) {
                self.drop_ball(place);
            }
        }
    }
}
