//! The packets of a GameController, written field by field as its C header declares them.

use darwin::game::packet::Version;

pub(crate) const US: u8 = 7;
pub(crate) const THEM: u8 = 23;

pub(crate) const INITIAL: u8 = 0;
pub(crate) const READY: u8 = 1;
pub(crate) const SET: u8 = 2;
pub(crate) const PLAYING: u8 = 3;
pub(crate) const FINISHED: u8 = 4;

/// Fills the fields that the robot should not read.
const NOISE: u8 = 0xA5;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Packet {
    pub(crate) version: Version,
    pub(crate) state: u8,
    pub(crate) first_half: bool,
    pub(crate) kicking_team: u8,
    /// Version 12's secondary state, and version 19's game phase.
    pub(crate) mode: u8,
    /// Version 12's team and step of a set play.
    pub(crate) secondary_info: [u8; 2],
    /// Only in version 19.
    pub(crate) set_play: u8,
    /// Only in version 19.
    pub(crate) stopped: bool,
    pub(crate) secondary_time: i16,
    pub(crate) teams: [Team; 2],
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Team {
    pub(crate) number: u8,
    pub(crate) score: u8,
    pub(crate) penalties: [u8; 20],
}

impl Packet {
    /// Of the first half, in which the opponents kick off. Our team is the second.
    pub(crate) fn new(version: Version, state: u8) -> Self {
        let team = |number| Team {
            number,
            ..Team::default()
        };
        Self {
            version,
            state,
            first_half: true,
            kicking_team: THEM,
            mode: 0,
            secondary_info: [0; 2],
            set_play: 0,
            stopped: false,
            secondary_time: 0,
            teams: [team(THEM), team(US)],
        }
    }

    pub(crate) fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let mut bytes = b"RGme".to_vec();
        if self.version == Version::V12 {
            bytes.extend(12_u16.to_le_bytes());
            bytes.extend([NOISE; 3]); // counter, players, game type
            bytes.extend([self.state, self.first_half.into(), self.kicking_team]);
            bytes.push(self.mode);
            bytes.extend(self.secondary_info);
            bytes.extend([NOISE; 2 + 3 + 2]); // more info, last drop-in, time left
            bytes.extend(self.secondary_time.to_le_bytes());
            for team in self.teams {
                bytes.extend([team.number, NOISE, team.score]);
                bytes.extend([NOISE; 3 + 254 + 6]); // penalty shots, coach's message, coach
                for &penalty in &team.penalties[..11] {
                    bytes.extend([penalty, NOISE, NOISE, NOISE, NOISE, NOISE]);
                }
            }
        } else {
            bytes.extend([19, NOISE, NOISE, NOISE]); // counter, players, competition
            bytes.extend([self.stopped.into(), self.mode, self.state, self.set_play]);
            bytes.extend([self.first_half.into(), self.kicking_team]);
            bytes.extend([NOISE; 2]); // time left
            bytes.extend(self.secondary_time.to_le_bytes());
            for team in self.teams {
                bytes.extend([team.number, NOISE, NOISE, NOISE, team.score]);
                bytes.extend([NOISE; 3 + 2]); // penalty shots, message budget
                for penalty in team.penalties {
                    bytes.extend([penalty, NOISE, NOISE, NOISE]);
                }
            }
        }
        bytes
    }
}
