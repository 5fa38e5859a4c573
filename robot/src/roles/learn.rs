//! The role in which the robot teaches itself a faster walk.

use std::path::PathBuf;

use nuclear_ros::{BoxError, Builder};

use super::{Options, walking};
use crate::learning::{Layer, Learner, Runner};

/// The options of the learn role.
#[derive(Clone, Debug, clap::Args)]
pub struct Learn {
    /// Where to write walk.yaml, for --config to read
    #[arg(default_value = "learnt")]
    pub folder: PathBuf,
    /// Replace the walk.yaml that is there
    #[arg(long)]
    pub overwrite: bool,
}

impl Learn {
    pub(super) fn install(&self, plant: Builder, options: &Options) -> Result<Builder, BoxError> {
        let layer = Layer::new(&self.folder, self.overwrite);
        Ok(walking::with_body(plant, options, options.node.node())?
            .install(Runner::default())
            .install(Learner::new(layer, options.seed)))
    }
}
