//! The roles in which the robot walks without looking.

use nuclear_ros::bridge::Bridge;
use nuclear_ros::{BoxError, Builder};

use super::Options;
use crate::motion::planning::{LookAhead, StraightWalker, Teleop};
use crate::sensing::Sensing;
use crate::{motion, ros};

pub(super) fn walk(plant: Builder, options: &Options) -> Result<Builder, BoxError> {
    Ok(with_body(plant, options, options.node.node())?.install(StraightWalker))
}

pub(super) fn teleop(plant: Builder, options: &Options) -> Result<Builder, BoxError> {
    let node = ros::with_teleop(options.node.node());
    Ok(with_body(plant, options, node)?.install(Teleop::default()))
}

pub(super) fn with_body(
    plant: Builder,
    options: &Options,
    node: Bridge,
) -> Result<Builder, BoxError> {
    let plant = options.install_platform(plant)?.install(Sensing::default());
    let node = ros::with_body(node, &options.node.frame_prefix);
    Ok(options.install_node(motion::install(plant).install(LookAhead), node))
}
