//! What really happens to one simulated robot.

use std::time::Duration;

use darwin_simulator::{RobotId, Simulation, Truth};
use nuclear_ros::{Message, PlantHandle, Reactions, Reactor, Stopping, Time, Trigger};

use super::Team;

pub(super) const TRUTH_PERIOD: Duration = Duration::from_millis(40);

/// What really happens, for people and tests. No module of the robot may read it.
///
/// It comes at the start, 25 times a second, and a last time when the plant begins to stop.
#[derive(Clone, Debug, Message)]
#[non_exhaustive]
pub struct SimulatorTruth {
    /// The robot and the ball, in the field frame of the robot's team.
    pub truth: Truth,
    /// How much time has been simulated.
    pub simulated: Duration,
    /// How much was left out, because the machine could not keep up with a real clock.
    pub skipped: Duration,
}

/// Emits the [`SimulatorTruth`] of a robot whose [`Simulator`](super::Simulator) is in another plant.
pub(crate) struct Witness {
    simulation: Simulation,
    robot: RobotId,
    team: Team,
    /// From then on it watches, until the plant begins to stop.
    started: Option<Time>,
}

impl Reactor for Witness {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::start).startup();
        reactions.on(Self::observe).every(TRUTH_PERIOD);
        reactions.on(Self::finish);
    }
}

impl Witness {
    /// For one of a simulation's robots, which plays for `team`.
    pub(crate) fn new(simulation: Simulation, robot: RobotId, team: Team) -> Self {
        Self {
            simulation,
            robot,
            team,
            started: None,
        }
    }

    pub(super) fn start(&mut self, plant: PlantHandle) -> Option<SimulatorTruth> {
        self.started = Some(plant.clock().now());
        self.observe(plant)
    }

    pub(super) fn observe(&self, plant: PlantHandle) -> Option<SimulatorTruth> {
        let started = self.started?;
        let truth = self.simulation.with_world(|world| world.truth(self.robot));
        Some(SimulatorTruth {
            // The world's own time is in whole steps.
            simulated: match plant.clock().is_simulated() {
                true => plant.clock().now().abs_diff(started),
                false => truth.time,
            },
            skipped: self.simulation.skipped(),
            truth: match self.team {
                Team::Blue => truth,
                Team::Red => truth.turned_round(),
            },
        })
    }

    /// The world goes on while the robot sits down, but that is no part of the run.
    pub(super) fn finish(
        &mut self,
        _: Trigger<Stopping>,
        plant: PlantHandle,
    ) -> Option<SimulatorTruth> {
        let last = self.observe(plant);
        self.started = None;
        last
    }
}
