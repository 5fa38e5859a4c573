//! Gives the head something to do in a role that has no use for it.

use nuclear_ros::director::Root;
use nuclear_ros::{Reactions, Reactor};

use crate::motion::skill::Look;

/// Requests `Look::AHEAD`, for good.
pub struct LookAhead;

impl Reactor for LookAhead {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::request).startup();
    }
}

impl LookAhead {
    fn request(&self) -> Root<Look> {
        Root::request(Look::AHEAD)
    }
}
