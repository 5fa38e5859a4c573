//! The calibration file of ROS's `camera_calibration`, with the keys that
//! `camera_calibration_parsers` reads and writes.

use glam::Vec2;
use nuclear_ros::{ConfigFile, config};
use serde::{Deserialize, Serialize};

use crate::Lens;

/// What a calibration file holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CameraInfo {
    #[serde(deserialize_with = "config::positive")]
    image_width: u32,
    #[serde(deserialize_with = "config::positive")]
    image_height: u32,
    camera_name: Option<String>,
    camera_matrix: Matrix,
    distortion_model: String,
    distortion_coefficients: Matrix,
    // These two describe rectified images, and no image is rectified.
    rectification_matrix: Option<Matrix>,
    projection_matrix: Option<Matrix>,
    // Binning scales the whole frame, and the lens is scaled to each frame's size anyway.
    binning_x: Option<u32>,
    binning_y: Option<u32>,
    roi: Option<RegionOfInterest>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Matrix {
    rows: u32,
    cols: u32,
    data: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct RegionOfInterest {
    x_offset: u32,
    y_offset: u32,
    height: u32,
    width: u32,
    do_rectify: bool,
}

impl ConfigFile for CameraInfo {
    const FILE: &str = "camera_info.yaml";
    const DEFAULTS: &str = include_str!("../config/camera_info.yaml");

    /// Says what cannot be used, if anything.
    fn check(&self) -> Result<(), String> {
        let (matrix, distortion) = (&self.camera_matrix.data, &self.distortion_coefficients.data);
        let (width, height) = (self.image_width, self.image_height);
        let is_pinhole = matches!(matrix[..], [fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0]
            if (1.0..1e6).contains(&fx) && (1.0..1e6).contains(&fy)
                && (0.0..width.into()).contains(&cx) && (0.0..height.into()).contains(&cy));
        if !is_pinhole {
            return Err(format!(
                "camera_matrix.data must be [fx, 0, cx, 0, fy, cy, 0, 0, 1], with positive focal \
                 lengths and the centre within image_width and image_height, found {matrix:?}"
            ));
        }
        if self.distortion_model != "plumb_bob" {
            let model = &self.distortion_model;
            return Err(format!(
                "distortion_model must be plumb_bob, found `{model}`"
            ));
        }
        if !matches!(distortion.len(), 0 | 4 | 5) || !distortion.iter().all(|it| it.abs() < 1e3) {
            return Err(format!(
                "distortion_coefficients.data must be [k1, k2, p1, p2, k3], found {distortion:?}"
            ));
        }
        let is_whole = |roi: &RegionOfInterest| {
            let size = (roi.width, roi.height);
            (roi.x_offset, roi.y_offset) == (0, 0) && (size == (0, 0) || size == (width, height))
        };
        match self.roi.as_ref().is_none_or(is_whole) {
            true => Ok(()),
            false => Err("roi must be the whole frame: calibrate the cropped frames".to_owned()),
        }
    }
}

impl CameraInfo {
    /// The lens that it describes. It must have passed [`check`](ConfigFile::check).
    pub fn lens(&self) -> Lens {
        let entry = |matrix: &Matrix, index| matrix.data.get(index).map_or(0.0, |&it| it as f32);
        let pair = |indices: [usize; 2]| Vec2::from(indices.map(|i| entry(&self.camera_matrix, i)));
        Lens {
            size: Vec2::new(self.image_width as f32, self.image_height as f32),
            focal_length: pair([0, 4]),
            centre: pair([2, 5]) + 0.5,
            distortion: std::array::from_fn(|i| entry(&self.distortion_coefficients, i)),
        }
    }
}
