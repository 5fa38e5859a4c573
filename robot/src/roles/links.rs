//! What connects a player to the referee and to its team-mates.

use std::path::Path;

use nuclear_ros::network::{MemoryNetwork, NetworkNode};
use nuclear_ros::{BoxError, Builder};

use super::{Options, Platform};
use crate::game::{ControllerLink, Referee};

/// The robot's name on the network. Mates know each other by their numbers, so all can have one name.
const NAME: &str = "darwin";

impl Options {
    /// With `--fast` nothing from outside may reach the robot, or the run could not be repeated.
    pub(super) fn install_links(&self, plant: Builder) -> Result<Builder, BoxError> {
        let plant = plant.install(match &self.team_network {
            None => NetworkNode::in_memory(NAME, &MemoryNetwork::new()),
            Some(_) if self.fast => {
                return Err("--team-network needs the real clock: leave out --fast".into());
            }
            Some(file) => on_zenoh(file.as_deref())?,
        });
        let link = match self.layers.platform {
            _ if self.fast => return Ok(plant),
            Platform::Sim => ControllerLink::on_loopback(),
            Platform::Hardware => ControllerLink::on_every_network(),
        };
        Ok(plant.install(link).install(Referee::default()))
    }
}

#[cfg(feature = "zenoh")]
fn on_zenoh(file: Option<&Path>) -> Result<NetworkNode, BoxError> {
    use nuclear_ros::bridge::ZenohSettings;

    let settings = (file.into_iter()).fold(ZenohSettings::new(), ZenohSettings::file);
    Ok(NetworkNode::zenoh(NAME, settings))
}

#[cfg(not(feature = "zenoh"))]
fn on_zenoh(_: Option<&Path>) -> Result<NetworkNode, BoxError> {
    Err("--team-network needs Zenoh: build darwin with its `zenoh` feature".into())
}
