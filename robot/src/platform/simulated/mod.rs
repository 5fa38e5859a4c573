//! The simulated platform: a world on the plant's clock, at the far end of the real bus.

mod line_up;
mod witness;

use darwin_field::Dimensions;
use darwin_simulator::{Pace, RobotId, Settings, Simulation, World};
use nuclear_ros::{ConfigWords, Configuration, PlantHandle, Reactions, Reactor, Stopping, Trigger};

use self::line_up::LineUp;
pub(crate) use self::line_up::{Entrant, Team};
pub use self::witness::SimulatorTruth;
use self::witness::TRUTH_PERIOD;
pub(crate) use self::witness::Witness;
use super::Line;
use crate::camera::SimulatedCamera;

const ROBOT: RobotId = RobotId::FIRST;

/// Sets up the world that simulator.yaml and field.yaml describe, and emits its first robot's
/// [`SimulatorTruth`].
pub struct Simulator {
    seed: u64,
    line_up: LineUp,
    settings: Option<Configuration<Settings>>,
    field: Option<Configuration<Dimensions>>,
    simulation: Simulation,
    witness: Witness,
}

impl Reactor for Simulator {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::configure).configuration_of::<Settings>();
        reactions
            .on(Self::configure_field)
            .configuration_of::<Dimensions>();
        reactions.on(Self::start).startup();
        reactions.on(Self::observe).every(TRUTH_PERIOD);
        reactions.on(Self::finish);
    }
}

impl Simulator {
    /// The seed decides the noise, the biases, the pushes, the friction and the exact start.
    pub fn new(seed: u64) -> Self {
        let simulation = Simulation::new(World::new(&Settings::default(), seed));
        Self {
            seed,
            line_up: LineUp::Exercise,
            settings: None,
            field: None,
            witness: Witness::new(simulation.clone(), ROBOT, Team::Blue),
            simulation,
        }
    }

    /// The seed also gives the robot a legal start and places the ball, which a referee puts back.
    pub fn for_game(seed: u64) -> Self {
        Self {
            line_up: LineUp::Game,
            ..Self::new(seed)
        }
    }

    /// Several robots, which have their [`RobotId`]s in this order, and a referee.
    pub(crate) fn for_match(seed: u64, entrants: Vec<Entrant>) -> Self {
        Self {
            line_up: LineUp::Match(entrants),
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
            (self.simulation).restart(self.line_up.world(field, settings, self.seed));
        }
    }

    fn start(&mut self, plant: PlantHandle) -> Option<SimulatorTruth> {
        let clock = plant.clock().clone();
        let started = clock.now();
        let pace = match clock.is_simulated() {
            true => Pace::Virtual,
            false => Pace::Real,
        };
        (self.simulation).follow(pace, move || clock.now().max(started) - started);
        self.witness.start(plant)
    }

    fn observe(&self, plant: PlantHandle) -> Option<SimulatorTruth> {
        self.witness.observe(plant)
    }

    fn finish(&mut self, stop: Trigger<Stopping>, plant: PlantHandle) -> Option<SimulatorTruth> {
        self.witness.finish(stop, plant)
    }
}
