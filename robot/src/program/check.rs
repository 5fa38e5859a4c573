//! `darwin check`: runs the [check](crate::check), and writes its findings.

use std::fs;
use std::path::PathBuf;

use nuclear_ros::BoxError;
use nuclear_ros::bridge::RosArgs;

use crate::Outcome;
use crate::check::{Examiner, Findings};
use crate::roles::Options;

/// The options of `darwin check`.
#[derive(Clone, Debug, clap::Args)]
pub(super) struct Check {
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub(super) junit: Option<PathBuf>,
}

impl Check {
    /// Checks the robot that `options` names. A device that cannot be opened is a finding too.
    pub(super) fn run(&self, options: &Options) -> Result<Findings, BoxError> {
        if options.node.ros_args != RosArgs::default() {
            return Err(
                "a check is no node: leave out --ros-args, and change settings with --config"
                    .into(),
            );
        }
        let platform = options.layers.platform;
        let (examiner, results) = Examiner::new();
        let plant = options.install_platform(options.empty_plant("check"))?;
        let plant = plant.install(examiner).build()?;
        let outcome = plant.handle().service::<Outcome>();
        // A bad path shows before the robot moves, and no older result outlasts a crash.
        self.write(&Findings::failure("it did not end").on(platform))?;
        plant.run()?;
        let findings = match outcome.check() {
            Ok(()) => results.try_recv()?,
            Err(error) => Findings::failure(error.to_string()),
        };
        let findings = findings.on(platform);
        self.write(&findings)?;
        Ok(findings)
    }

    fn write(&self, findings: &Findings) -> Result<(), String> {
        self.junit.iter().try_for_each(|path| {
            fs::write(path, findings.junit().to_string())
                .map_err(|error| format!("cannot write {}: {error}", path.display()))
        })
    }
}
