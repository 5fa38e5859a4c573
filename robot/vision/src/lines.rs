//! Field lines.

use glam::Vec2;
use nuclear_ros::Message;

use crate::{Frame, Sighting};

/// Points on the painted lines of one frame. Every frame with a viewpoint gets one.
#[derive(Clone, Debug, PartialEq, Message)]
#[message(stamp = self.frame.taken)]
pub struct FieldLines {
    /// The frame that was searched.
    pub frame: Frame,
    /// Some tens of points, spread over the lines, the circle and the marks, in no order.
    pub points: Vec<LinePoint>,
}

/// A point in the middle of a painted line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LinePoint {
    /// Where it is in the image.
    pub pixel: Vec2,
    /// Where it is on the ground.
    pub sighting: Sighting,
}
