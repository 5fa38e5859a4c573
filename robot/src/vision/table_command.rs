//! `darwin table`.

use std::path::PathBuf;

use nuclear_ros::BoxError;

use super::{learn_palette, read_labels};

/// The arguments of `darwin table`.
#[derive(Clone, Debug, clap::Args)]
pub struct TableCommand {
    /// A folder of JPEG or PNG frames from the venue
    pub folder: PathBuf,
    /// Rows of image,label,xmin,ymin,xmax,ymax in pixels. The labels `ball` and `field` are used
    #[arg(value_name = "BOXES.csv")]
    pub boxes: PathBuf,
}

impl TableCommand {
    /// The text of a `classifier.yaml` for the venue.
    pub fn run(&self) -> Result<String, BoxError> {
        Ok(learn_palette(&self.folder, &read_labels(&self.boxes)?)?.to_yaml())
    }
}
