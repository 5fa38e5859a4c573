//! The vision role: a camera, the vision pipeline, and a report of what it finds.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use nuclear_ros::{BoxError, Builder};

use super::{Options, Platform};
use crate::camera::{FolderCamera, GeneratedCamera, Webcam};
use crate::report::{Commentary, Detail, DetectionsFile};
use crate::ros;
use crate::vision::{self, LightAdapter, is_named_like_a_frame};

/// The options of the vision role.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Vision {
    /// A folder of JPEG or PNG frames. Without one, a ball rolls about a generated field, or on hardware the camera is used
    pub folder: Option<PathBuf>,
    /// Play the folder over and over, at 30 frames a second
    #[arg(long = "loop", requires = "folder")]
    pub looping: bool,
    /// Write a row of image,label,x,y,radius for each ball, in pixels
    #[arg(long, value_name = "FILE.csv", value_parser = PathBufValueParser::new().try_map(not_a_frame))]
    pub detections: Option<PathBuf>,
}

impl Vision {
    pub(super) fn install(&self, plant: Builder, options: &Options) -> Result<Builder, BoxError> {
        if options.report.is_some() {
            return Err("--report is for roles that move: vision writes --detections".into());
        }
        let plant = match (&self.folder, options.layers.platform) {
            (Some(folder), _) => plant.install(FolderCamera::open(folder, self.looping)?),
            (None, Platform::Sim) => plant.install(GeneratedCamera::new(options.seed)),
            (None, Platform::Hardware) if options.fast => {
                return Err("a real camera cannot be hurried: leave out --fast".into());
            }
            (None, Platform::Hardware) => plant.install(Webcam::default()),
        };
        let is_stream = self.folder.is_none() || self.looping;
        let plant = match self.folder {
            Some(_) => vision::install_for_stills(plant),
            None => vision::install_for_stills(plant).install(LightAdapter),
        };
        let plant = plant
            // Nothing moves in this role, so stopping is safe, and better than incomplete results.
            .stop_on_failure()
            .install(ros::with_vision(
                options.node.node(),
                &options.node.frame_prefix,
            ))
            .install(Commentary::new(if is_stream {
                Detail::EverySecond
            } else {
                Detail::EveryFrame
            }));
        Ok(match &self.detections {
            Some(path) => plant.install(DetectionsFile::create(path)?),
            None => plant,
        })
    }
}

/// Keeps a slip such as `--detections frames/*` from overwriting a frame.
fn not_a_frame(path: PathBuf) -> Result<PathBuf, &'static str> {
    if is_named_like_a_frame(&path) {
        Err("that names an image: choose a name such as balls.csv")
    } else {
        Ok(path)
    }
}
