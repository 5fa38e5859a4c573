//! The simulated platform: a world on the plant's clock, at the far end of the real bus.

use std::time::Duration;

use darwin_field::Dimensions;
use darwin_simulator::{Pace, Placement, Posture, RobotId, Settings, Simulation, Truth, World};
use nuclear_ros::{
    Configuration, Configured, Message, PlantHandle, Reactions, Reactor, Stopping, Time, Trigger,
};

use super::Line;
use crate::camera::SimulatedCamera;

const ROBOT: RobotId = RobotId::FIRST;
const TRUTH_PERIOD: Duration = Duration::from_millis(40);

/// What really happens, for people and tests. No module of the robot may read it.
///
/// It comes at the start, 25 times a second, and a last time when the plant begins to stop.
#[derive(Clone, Debug, Message)]
#[non_exhaustive]
pub struct SimulatorTruth {
    /// The robot and the ball.
    pub truth: Truth,
    /// How much time has been simulated.
    pub simulated: Duration,
    /// How much was left out, because the machine could not keep up with a real clock.
    pub skipped: Duration,
}

/// Sets up the world that simulator.yaml and field.yaml describe, and emits [`SimulatorTruth`].
pub struct Simulator {
    seed: u64,
    is_game: bool,
    settings: Option<Configuration<Settings>>,
    field: Option<Configuration<Dimensions>>,
    simulation: Simulation,
    /// From then on it runs, until the plant begins to stop.
    started: Option<Time>,
}

impl Reactor for Simulator {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration("simulator.yaml")
            .defaults(include_str!("../../config/simulator.yaml"))
            .checked_by(Settings::check);
        reactions
            .on(Self::configure_field)
            .configuration(Dimensions::FILE)
            .defaults(Dimensions::DEFAULTS)
            .checked_by(Dimensions::check);
        reactions.on(Self::start).startup();
        reactions.on(Self::observe).every(TRUTH_PERIOD);
        reactions.on(Self::finish);
    }
}

impl Simulator {
    /// The seed decides the noise, the biases, the pushes, the friction and the exact start.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            is_game: false,
            settings: None,
            field: None,
            simulation: Simulation::new(World::new(&Settings::default(), seed)),
            started: None,
        }
    }

    /// The seed also gives the robot a legal start and places the ball, which a referee puts back.
    pub fn for_game(seed: u64) -> Self {
        Self {
            is_game: true,
            ..Self::new(seed)
        }
    }

    /// The robot's camera, to be installed beside this.
    pub fn camera(&self) -> SimulatedCamera {
        SimulatedCamera::new(self.simulation(), ROBOT)
    }

    /// The robot's bus.
    pub fn line(&self) -> Line {
        Line::over(self.simulation.port(ROBOT))
    }

    /// For a test to reach into. It has its robot, [`RobotId::FIRST`], once the plant is built.
    pub fn simulation(&self) -> Simulation {
        self.simulation.clone()
    }

    fn configure(&mut self, settings: Configuration<Settings>) {
        let is_edit = self.settings.replace(settings).is_some();
        self.set_up(is_edit);
    }

    fn configure_field(&mut self, field: Configuration<Dimensions>) {
        let is_edit = self.field.replace(field).is_some();
        self.set_up(is_edit);
    }

    fn set_up(&self, is_edit: bool) {
        if is_edit {
            tracing::info!("the simulator's new settings take effect in the next run");
        } else if let (Some(settings), Some(field)) = (&self.settings, &self.field) {
            self.simulation.restart(self.world(settings, field));
        }
    }

    fn world(&self, settings: &Settings, field: &Dimensions) -> World {
        let mut world = World::on(field, settings, self.seed);
        let mut placement = Placement::from(&settings.start);
        let (start, ball) = world.draw_lots();
        if self.is_game {
            placement = placement.on(settings.game.robot.unwrap_or(start));
        }
        let robot = world.add_robot(&placement);
        // A robot is switched on sitting. Any other pose is held until the bus takes over.
        if settings.start.posture == Posture::Sitting {
            world.relax(robot);
        }
        if self.is_game {
            world.begin_game(settings.game.ball.map_or(ball, Into::into));
        }
        world
    }

    fn start(&mut self, plant: PlantHandle) -> Option<SimulatorTruth> {
        let clock = plant.clock().clone();
        let started = *self.started.insert(clock.now());
        let pace = match clock.is_virtual() {
            true => Pace::Virtual,
            false => Pace::Real,
        };
        (self.simulation).follow(pace, move || clock.now().max(started) - started);
        self.observe(plant)
    }

    fn observe(&self, plant: PlantHandle) -> Option<SimulatorTruth> {
        let started = self.started?;
        let truth = self.simulation.with_world(|world| world.truth(ROBOT));
        Some(SimulatorTruth {
            // The world's own time is in whole steps.
            simulated: match plant.clock().is_virtual() {
                true => plant.clock().now().abs_diff(started),
                false => truth.time,
            },
            skipped: self.simulation.skipped(),
            truth,
        })
    }

    /// The world goes on while the robot sits down, but that is no part of the run.
    fn finish(&mut self, _: Trigger<Stopping>, plant: PlantHandle) -> Option<SimulatorTruth> {
        let last = self.observe(plant);
        self.started = None;
        last
    }
}
