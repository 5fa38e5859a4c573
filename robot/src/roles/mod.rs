//! Roles: the sets of reactors that the program can run.
//!
//! A role only describes a plant. The caller builds it, and then runs it, steps it or draws its
//! graph. To add a role, write a module like `vision` and give it a variant of [`Role`].

mod layers;
mod learn;
mod links;
mod options;
mod platform;
mod record;
mod replay;
mod soccer;
mod time_limit;
mod two_a_side;
mod vision;
mod walking;

use nuclear_ros::bridge::Transport;
use nuclear_ros::{BoxError, Builder, PowerPlant};

pub use self::layers::{LayerOptions, Platform};
pub use self::learn::Learn;
pub use self::options::Options;
pub use self::record::RecordOptions;
pub use self::replay::Replay;
pub use self::soccer::Soccer;
pub use self::two_a_side::{Match, MatchPlants};
pub use self::vision::Vision;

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
        if options.team_network.is_some() && !matches!(self, Self::Soccer(_)) {
            return Err("only soccer has team-mates to meet: leave out --team-network".into());
        }
        match self {
            Self::Soccer(soccer) => soccer.install(plant, options),
            Self::Match(game) => Ok(game.plants(options)?.field),
            Self::Walk => walking::walk(plant, options),
            Self::Teleop => walking::teleop(plant, options),
            Self::Learn(learn) => learn.install(plant, options),
            Self::Vision(vision) => vision.install(plant, options),
        }
    }

    /// The role's plant, built only to be looked at: it joins no network, opens no result file, and runs nothing.
    pub fn inspect(&self, options: &Options) -> Result<PowerPlant, BoxError> {
        let mut options = options.clone();
        options.crashes = None;
        options.node.transport = Transport::None;
        options.team_network = None;
        (options.report, options.recording.file) = (None, None);
        let mut role = self.clone();
        if let Self::Vision(vision) = &mut role {
            vision.detections = None;
        }
        Ok(role.plant(&options)?.build()?)
    }
}
