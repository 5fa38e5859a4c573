//! Writes the datagram that tells the GameController that the robot is alive.

use std::time::Duration;

use darwin_body::Point;
use darwin_field::Pose;
use darwin_field::frame::{Field, Ground};

use super::Player;
use super::packet::Version;

const HEADER: &[u8] = b"RGrt";
const ALIVE: u8 = 2;
const MILLIMETRES: f32 = 1000.0;

/// What the robot says of itself. Version 12 carries only the player.
pub(super) struct Reply {
    pub(super) player: Player,
    pub(super) is_fallen: bool,
    pub(super) pose: Pose<Ground, Field>,
    /// Where the ball is, and how long ago it was seen.
    pub(super) ball: Option<(Point<Ground>, Duration)>,
}

impl Reply {
    /// Version 19 allows two replies a second, and sends five packets a second while play is stopped.
    pub(super) fn least_gap(version: Version) -> Duration {
        match version {
            Version::V12 => Duration::ZERO,
            Version::V19 => Duration::from_millis(450),
        }
    }

    pub(super) fn encode(&self, version: Version) -> Vec<u8> {
        let Player { team, number } = self.player;
        match version {
            Version::V12 => [HEADER, &[2, team, number, ALIVE]].concat(),
            Version::V19 => {
                let (ball, age) = match self.ball {
                    Some((ball, age)) => (ball.coords * MILLIMETRES, age.as_secs_f32()),
                    None => (Default::default(), -1.0),
                };
                let place = self.pose.position().coords * MILLIMETRES;
                let numbers = [place.x, place.y, self.pose.heading(), age, ball.x, ball.y];
                let start = [4, number, team, self.is_fallen.into()];
                [HEADER, &start, numbers.map(f32::to_le_bytes).as_flattened()].concat()
            }
        }
    }
}
