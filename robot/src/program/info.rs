//! `darwin info`: what a recording or a crash capture holds.

use std::path::PathBuf;

use nuclear_ros::BoxError;
use nuclear_ros::record::{Summary, nbs};

/// The arguments of `darwin info`.
#[derive(Clone, Debug, clap::Args)]
pub(super) struct Info {
    /// An MCAP or NBS file, under any name
    file: PathBuf,
    /// Show this name in place of its hash, in an NBS file. It may be repeated
    #[arg(long = "type", value_name = "NAME")]
    type_names: Vec<String>,
    /// First write an NBS file's index, if that is missing or stale
    #[arg(long)]
    reindex: bool,
}

impl Info {
    /// The text to print.
    pub(super) fn run(&self) -> Result<String, BoxError> {
        if self.reindex && nbs::rebuild_index(&self.file, |_| ())? {
            tracing::info!("rebuilt the index of {}", self.file.display());
        }
        let type_names = Vec::from_iter(self.type_names.iter().map(String::as_str));
        Ok(Summary::of(&self.file, &type_names)?.to_string())
    }
}
