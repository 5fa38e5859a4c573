//! What every role with a body has.

use nuclear_ros::{BoxError, Builder};

use super::{Options, Platform};
use crate::platform::{Line, Simulator};
use crate::report::RunReport;
use crate::safety;

impl Options {
    /// Installs the simulated or the real platform, its safety, and the report of the run.
    pub fn install_platform(&self, plant: Builder) -> Result<Builder, BoxError> {
        let (plant, line, mut report) = match self.layers.platform {
            Platform::Sim => {
                let simulator = Simulator::new(self.seed);
                let line = simulator.line();
                (plant.install(simulator), line, RunReport::of_simulation())
            }
            Platform::Hardware => (plant, Line::Hardware, RunReport::of_commands()),
        };
        if let Some(path) = &self.report {
            report = report.written_to(path)?;
        }
        Ok(safety::install(plant, line).install(report))
    }
}
