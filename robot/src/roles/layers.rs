//! Which folders the robot's configuration is read from.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use nuclear_ros::config::Layers;

/// The options that choose the layers of configuration.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct LayerOptions {
    /// Drive the simulator or a real robot: sim or hardware
    #[arg(
        long,
        global = true,
        value_name = "NAME",
        value_enum,
        hide_possible_values = true,
        default_value_t
    )]
    pub platform: Platform,
    /// Read configuration from this folder too, above the installed one and ~/.config/darwin
    #[arg(id = "config", long, global = true, value_name = "FOLDER", value_parser = PathBufValueParser::new().try_map(folder))]
    pub folder: Option<PathBuf>,
    /// Read the host/NAME configuration of another machine
    #[arg(long, global = true, value_name = "NAME")]
    pub host: Option<String>,
    /// Whether to read this machine's own folders. The program does, and a test need not.
    #[arg(skip = true)]
    pub of_this_machine: bool,
}

/// The robot's body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Platform {
    /// The simulator
    #[default]
    Sim,
    /// A real Darwin-OP
    Hardware,
}

impl LayerOptions {
    pub(super) fn for_role(&self, role: &str) -> Layers {
        let mut layers = match self.of_this_machine {
            true => Layers::for_program("darwin"),
            false => Layers::empty(),
        };
        if let Some(host) = &self.host {
            layers = layers.host(host);
        }
        let platform = match self.platform {
            Platform::Sim => "sim",
            Platform::Hardware => "hardware",
        };
        let layers = self.folder.iter().fold(layers, Layers::folder);
        layers.platform(platform).role(role)
    }
}

/// A layer may be missing, so a mistyped folder would otherwise go unnoticed.
fn folder(path: PathBuf) -> Result<PathBuf, &'static str> {
    match path.is_dir() {
        true => Ok(path),
        false => Err("expected a folder that holds files such as ball_detector.yaml"),
    }
}
