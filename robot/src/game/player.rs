//! Who this robot is.

use nuclear_ros::ConfigFile;
use serde::{Deserialize, Serialize};

use super::packet::{MOST_PLAYERS, NO_TEAM};

/// What `player.yaml` holds: the numbers that the GameController and team-mates know the robot by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    /// Its team's number.
    pub team: u8,
    /// Its own, from 1.
    pub number: u8,
}

impl ConfigFile for Player {
    const FILE: &str = "player.yaml";
    const DEFAULTS: &str = include_str!("../../config/player.yaml");

    fn check(&self) -> Result<(), String> {
        let Self { team, number } = *self;
        if team == NO_TEAM {
            return Err(format!("team must be from 0 to 254, found {team}"));
        }
        if !(1..=MOST_PLAYERS).contains(&usize::from(number)) {
            return Err(format!(
                "number must be from 1 to {MOST_PLAYERS}, found {number}"
            ));
        }
        Ok(())
    }
}

impl Default for Player {
    fn default() -> Self {
        Self::compiled_in()
    }
}
