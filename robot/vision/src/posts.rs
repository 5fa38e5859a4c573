//! Goal posts.

use glam::Vec2;
use nuclear_ros::Message;

use crate::{Frame, Sighting};

/// The goal posts whose feet are in one frame. Every frame with a viewpoint gets one.
#[derive(Clone, Debug, PartialEq, Message)]
#[message(stamp = self.frame.taken)]
pub struct GoalPosts {
    /// The frame that was searched.
    pub frame: Frame,
    /// From left to right. All posts look alike, so which is which is not known.
    pub posts: Vec<GoalPost>,
}

/// One upright of a goal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GoalPost {
    /// Where it meets the ground in the image.
    pub pixel: Vec2,
    /// Where its axis is.
    pub sighting: Sighting,
}
