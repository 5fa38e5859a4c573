//! The walls that the simulated laser sees.

use crate::motion::Pose;
use nuclear_ros::config::ConfigFile;
use serde::{Deserialize, Serialize};

/// The values of `room.yaml`.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Room {
    corners: Vec<[f64; 2]>,
}

impl ConfigFile for Room {
    const FILE: &str = "room.yaml";
    const DEFAULTS: &str = include_str!("../../config/room.yaml");
}

impl Room {
    /// The distance from `eye` along its heading to the nearest wall, or infinity.
    pub(super) fn range(&self, eye: Pose) -> f64 {
        let (sin, cos) = eye.heading.sin_cos();
        let seen = self.corners.iter().map(|[x, y]| {
            let (x, y) = (x - eye.x, y - eye.y);
            (x * cos + y * sin, y * cos - x * sin)
        });
        // In the eye's frame the beam is the positive x axis, which a wall crosses if its ends are on different sides.
        seen.clone()
            .zip(seen.cycle().skip(1))
            .filter(|((_, y0), (_, y1))| (*y0 < 0.0) != (*y1 < 0.0))
            .map(|((x0, y0), (x1, y1))| x0 + (x1 - x0) * y0 / (y0 - y1))
            .filter(|range| *range > 0.0)
            .fold(f64::INFINITY, f64::min)
    }
}
