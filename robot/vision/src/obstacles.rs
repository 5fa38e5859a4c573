//! Obstacles: robots, and whatever else stands on the field.

use glam::Vec2;
use nuclear_ros::Message;

use crate::{Frame, Sighting};

/// The obstacles in one frame. Every frame with a viewpoint gets one.
#[derive(Clone, Debug, PartialEq, Message)]
#[message(stamp = self.frame.taken)]
pub struct Obstacles {
    /// The frame that was searched.
    pub frame: Frame,
    /// From left to right.
    pub obstacles: Vec<Obstacle>,
}

/// Something that stands on the field, and is neither the ball nor a goal post.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Obstacle {
    /// Where it meets the ground in the image.
    pub pixel: Vec2,
    /// Where its middle is.
    pub sighting: Sighting,
    /// How wide it looks, in metres.
    pub width: f32,
}
