//! From directions in a frame to places on the ground.

use darwin_body::frame::{Camera, Odometry};
use darwin_body::{Point, Transform, Vector};
use serde::{Deserialize, Serialize};

use crate::Lens;

/// Where the robot and its camera were when a frame was taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Viewpoint {
    /// The robot's place: the point of the ground, at z = 0, below its torso.
    pub position: Point<Odometry>,
    /// Which way the robot faced, anticlockwise from the x axis.
    pub heading: f32,
    /// The camera's pose.
    pub camera_to_odometry: Transform<Camera, Odometry>,
    /// The camera's calibration, at the frame's size.
    pub lens: Lens,
    /// How far off the camera's direction may be about any axis: a standard deviation in radians.
    pub angle_deviation: f32,
}

/// Where something is on the ground, from the robot's place in a frame's [`Viewpoint`].
///
/// The deviations are standard deviations. Most of each comes from the error in the camera's pose,
/// which all the sightings of one frame share: many of them are no surer than a few.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    /// In radians from the robot's heading, positive to the left, from −π to π.
    pub bearing: f32,
    /// In metres, along the ground.
    pub distance: f32,
    /// In radians.
    pub bearing_deviation: f32,
    /// In metres.
    pub distance_deviation: f32,
}

impl Sighting {
    /// How far it is ahead of the robot, and how far to the left.
    pub fn offset(&self) -> [f32; 2] {
        let (sin, cos) = self.bearing.sin_cos();
        [self.distance * cos, self.distance * sin]
    }
}

impl Viewpoint {
    /// The point of the ground that was sighted from here.
    pub fn locate(&self, sighting: &Sighting) -> Point<Odometry> {
        let (sin, cos) = (self.heading + sighting.bearing).sin_cos();
        self.position + Vector::new(cos, sin, 0.0) * sighting.distance
    }

    /// Whether a point lies within the frame, hidden or not.
    pub fn frames(&self, point: Point<Odometry>) -> bool {
        let seen = self.camera_to_odometry.inverse() * point;
        let pixel = self.lens.pixel(seen - Point::default());
        pixel.is_some_and(|it| it.min_element() >= 0.0 && it.cmplt(self.lens.size).all())
    }
}
