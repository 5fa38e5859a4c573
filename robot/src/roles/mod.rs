//! Roles: the sets of reactors that the program can run.
//!
//! A role only describes a plant. The caller builds it, and then runs it, steps it or draws its
//! graph. To add a role, write a module like `vision` and give it a variant of [`Role`].

mod game;
mod layers;
mod learn;
mod platform;
mod record;
mod replay;
mod soccer;
mod time_limit;
mod two_a_side;
mod vision;
mod walking;

use std::path::PathBuf;
use std::time::Duration;

use nuclear_ros::bridge::{Bridge, Transport};
use nuclear_ros::record::capture::CrashCapture;
use nuclear_ros::{BoxError, Builder, Clock, PowerPlant};

pub use self::layers::{LayerOptions, Platform};
pub use self::learn::Learn;
pub use self::record::RecordOptions;
pub use self::replay::Replay;
pub use self::soccer::Soccer;
use self::time_limit::TimeLimit;
pub use self::two_a_side::{Match, MatchPlants};
pub use self::vision::Vision;
use crate::inspector;
use crate::ros::NodeOptions;

/// What the robot does.
#[derive(Clone, Debug, clap::Subcommand)]
pub enum Role {
    /// Find the ball, walk up to it and score (the default role)
    Soccer(Soccer),
    /// Play two against two in the simulator
    Match(Match),
    /// Stand up and walk straight ahead at full speed
    Walk,
    /// Walk as the topic cmd_vel commands
    Teleop,
    /// Tune the walk by trial, and write the result as configuration
    Learn(Learn),
    /// Find the ball in a folder of frames, the camera's, or a generated scene
    Vision(Vision),
}

impl Default for Role {
    fn default() -> Self {
        Self::Soccer(Soccer::default())
    }
}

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
    fn install_node(&self, plant: Builder, node: Bridge) -> Builder {
        let reason = "a real robot would freeze in mid-step whenever /clock stopped";
        plant.install(match self.layers.platform {
            Platform::Sim => node,
            Platform::Hardware => node.refuse_sim_time(reason),
        })
    }
}

impl Role {
    /// Its name on the command line, and in `role/NAME` configuration.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Soccer(_) => "soccer",
            Self::Match(_) => Match::NAME,
            Self::Walk => "walk",
            Self::Teleop => "teleop",
            Self::Learn(_) => "learn",
            Self::Vision(_) => "vision",
        }
    }

    /// The role's plant, with nothing running yet. A match has [several](Match::plants), and this is
    /// its field's.
    pub fn plant(&self, options: &Options) -> Result<Builder, BoxError> {
        let plant = options.install_recorder(options.empty_plant(self.name()), self)?;
        self.install(plant, options)
    }

    fn install(&self, plant: Builder, options: &Options) -> Result<Builder, BoxError> {
        match self {
            Self::Soccer(soccer) => soccer.install(plant, options),
            Self::Match(game) => Ok(game.plants(options)?.field),
            Self::Walk => walking::walk(plant, options),
            Self::Teleop => walking::teleop(plant, options),
            Self::Learn(learn) => learn.install(plant, options),
            Self::Vision(vision) => vision.install(plant, options),
        }
    }

    /// The role's plant, built only to be looked at: it joins no network, and runs nothing.
    pub fn inspect(&self, options: &Options) -> Result<PowerPlant, BoxError> {
        let mut options = options.clone();
        options.crashes = None;
        options.node.transport = Transport::None;
        options.team_network = None;
        (options.report, options.recording.file) = (None, None);
        Ok(self.plant(&options)?.build()?)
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
