//! `darwin table`: a venue's colours, for the classifier.

use std::path::PathBuf;

use nuclear_ros::BoxError;

use crate::vision::{learn_palette, read_labels};

/// The arguments of `darwin table`.
#[derive(Clone, Debug, clap::Args)]
pub(super) struct Table {
    /// A folder of JPEG or PNG frames from the venue
    folder: PathBuf,
    /// Rows of image,label,xmin,ymin,xmax,ymax in pixels. The labels `ball` and `field` are used
    #[arg(value_name = "BOXES.csv")]
    boxes: PathBuf,
}

impl Table {
    /// The text of a `classifier.yaml` for the venue.
    pub(super) fn run(&self) -> Result<String, BoxError> {
        Ok(learn_palette(&self.folder, &read_labels(&self.boxes)?)?.to_yaml())
    }
}
