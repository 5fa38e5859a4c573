//! The options that every role takes.

use std::path::PathBuf;
use std::time::Duration;

use nuclear_ros::bridge::Bridge;
use nuclear_ros::record::capture::CrashCapture;
use nuclear_ros::{Builder, Clock, PowerPlant};

use super::time_limit::TimeLimit;
use super::{LayerOptions, Platform, RecordOptions};
use crate::inspector;
use crate::ros::NodeOptions;

/// The options that every role takes.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Options {
    /// Choose everything that is random: the same seed gives the same run
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Stop after this long on the robot's clock
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub duration: Option<Duration>,
    /// Run on a virtual clock, as fast as the machine allows
    #[arg(long, global = true)]
    pub fast: bool,
    /// Write the run's distance, falls, goals and digest
    #[arg(long, global = true, value_name = "FILE.json")]
    pub report: Option<PathBuf>,
    /// Save the inputs of any reaction that fails, for a test to run it again
    #[arg(long, global = true, value_name = "FOLDER")]
    pub crashes: Option<PathBuf>,
    /// In soccer, meet team-mates over Zenoh: those on this machine, or as this Zenoh configuration says
    #[arg(long, global = true, value_name = "FILE", require_equals = true)]
    pub team_network: Option<Option<PathBuf>>,
    /// Serve the inspector's page on this port or IP:PORT, or `off` [default: 127.0.0.1:8642, or off with --fast]
    #[arg(long, global = true, value_name = "ADDRESS")]
    pub inspector: Option<inspector::Address>,
    /// Where the run is recorded.
    #[command(flatten)]
    pub recording: RecordOptions,
    /// Whether a recording is the platform, in place of the one that `layers` names.
    #[arg(skip)]
    pub is_replay: bool,
    /// Where its configuration is.
    #[command(flatten)]
    pub layers: LayerOptions,
    /// How the robot joins ROS.
    #[command(flatten)]
    pub node: NodeOptions,
}

impl Options {
    /// A plant with the clock, the time limit and the configuration that a role of this name gets.
    pub(crate) fn empty_plant(&self, role: &str) -> Builder {
        let mut plant = PowerPlant::builder().provide(self.layers.for_role(role));
        if self.fast {
            plant = plant.clock(Clock::simulated());
        }
        if let Some(folder) = &self.crashes {
            plant = plant.install(CrashCapture::new(folder));
        }
        if let Some(duration) = self.duration {
            plant = plant.install(TimeLimit(duration));
        }
        plant
    }

    /// Installs the node of a role that drives the servos.
    pub(super) fn install_node(&self, plant: Builder, node: Bridge) -> Builder {
        let reason = "a real robot would freeze in mid-step whenever /clock stopped";
        plant.install(match self.layers.platform {
            Platform::Sim => node,
            Platform::Hardware => node.refuse_sim_time(reason),
        })
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or("expected a positive number of seconds, such as 2.5")
}
