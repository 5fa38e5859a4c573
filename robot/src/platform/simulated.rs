//! The simulated platform: a world on the plant's clock, at the far end of the real bus.

use std::time::Duration;

use darwin_simulator::{Pace, Posture, RobotId, Settings, Simulation, Truth, World};
use nuclear_ros::{
    Configuration, Configured, Message, PlantHandle, Reactions, Reactor, Stopping, Time, Trigger,
};

use super::Line;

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

/// Sets up the world that simulator.yaml describes, and emits [`SimulatorTruth`].
pub struct Simulator {
    seed: u64,
    simulation: Simulation,
    /// From then on it runs, until the plant begins to stop.
    started: Option<Time>,
    is_configured: bool,
}

impl Reactor for Simulator {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration("simulator.yaml")
            .defaults(include_str!("../../config/simulator.yaml"))
            .checked_by(Settings::check);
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
            simulation: Simulation::new(World::new(&Settings::default(), seed)),
            started: None,
            is_configured: false,
        }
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
        if std::mem::replace(&mut self.is_configured, true) {
            tracing::info!("the simulator's new settings take effect in the next run");
            return;
        }
        let mut world = World::new(&settings, self.seed);
        let robot = world.add_robot(&(&settings.start).into());
        // A robot is switched on sitting. Any other pose is held until the bus takes over.
        if settings.start.posture == Posture::Sitting {
            world.relax(robot);
        }
        self.simulation.restart(world);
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
