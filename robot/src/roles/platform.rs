//! What every role with a body has.

use nuclear_ros::{BoxError, Builder};

use super::{Options, Platform};
use crate::camera::Webcam;
use crate::platform::{Line, Simulator};
use crate::replay::RecordedBus;
use crate::report::RunReport;
use crate::safety;

impl Options {
    /// Installs the simulated, real or recorded platform, its safety, and the report of the run.
    pub fn install_platform(&self, plant: Builder) -> Result<Builder, BoxError> {
        self.install_body(plant, Simulator::new(self.seed))
    }

    /// The same with the robot's camera. In the simulator, the seed places the robot and the ball.
    pub(super) fn install_game_platform(&self, plant: Builder) -> Result<Builder, BoxError> {
        let simulator = Simulator::for_game(self.seed);
        let plant = match self.layers.platform {
            _ if self.is_replay => plant,
            Platform::Sim => plant.install(simulator.camera()),
            Platform::Hardware => plant.install(Webcam::default()),
        };
        self.install_body(plant, simulator)
    }

    fn install_body(&self, plant: Builder, simulator: Simulator) -> Result<Builder, BoxError> {
        let (plant, mut report) = match self.layers.platform {
            _ if self.is_replay => {
                let plant = plant.install(RecordedBus::default());
                (safety::install_above_bus(plant), RunReport::of_replay())
            }
            Platform::Sim => {
                let line = simulator.line();
                let plant = safety::install(plant.install(simulator), line);
                (plant, RunReport::of_simulation())
            }
            Platform::Hardware => (
                safety::install(plant, Line::Hardware),
                RunReport::of_commands(),
            ),
        };
        if let Some(path) = &self.report {
            report = report.written_to(path)?;
        }
        Ok(plant.install(report))
    }
}
