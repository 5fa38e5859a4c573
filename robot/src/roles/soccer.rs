//! The soccer role: one player, which sees, thinks and acts.

use nuclear_ros::bridge::Bridge;
use nuclear_ros::{BoxError, Builder};

use super::Options;
use crate::behaviour::{self, Position};
use crate::sensing::Sensing;
use crate::team::TeamPlay;
use crate::{localisation, motion, ros, vision};

/// The options of the soccer role.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Soccer {
    /// Keep goal, rather than attack
    #[arg(long)]
    pub goalkeeper: bool,
}

impl Soccer {
    pub(super) fn install(&self, plant: Builder, options: &Options) -> Result<Builder, BoxError> {
        self.install_above_platform(options.install_game_platform(plant)?, options)
    }

    /// Installs the player, its links and its node. The plant still needs a platform and a camera.
    pub fn install_above_platform(
        &self,
        plant: Builder,
        options: &Options,
    ) -> Result<Builder, BoxError> {
        let plant = options.install_links(plant)?;
        let node = Self::node(&options.node);
        Ok(options.install_node(self.install_player(plant), node))
    }

    /// A player's node, with all its topics.
    pub(super) fn node(options: &ros::NodeOptions) -> Bridge {
        let prefix = &options.frame_prefix;
        let node = ros::with_vision(ros::with_body(options.node(), prefix), prefix);
        ros::with_behaviour(ros::with_localisation(node, prefix))
    }

    /// Installs everything between the robot's senses and its servos. The plant still needs a
    /// platform and a camera.
    pub fn install_player(&self, plant: Builder) -> Builder {
        let plant = plant.install(TeamPlay::default().keeping_goal(self.goalkeeper));
        let plant = plant.install(Sensing::default());
        let plant = localisation::install(vision::install(plant));
        let position = match self.goalkeeper {
            true => Position::Goalkeeper,
            false => Position::Striker,
        };
        behaviour::install(motion::install(plant), position)
    }
}
