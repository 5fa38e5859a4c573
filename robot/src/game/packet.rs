//! Reads the GameController's datagrams.
//!
//! The layouts are those of `RoboCupGameControlData.h` in the controllers of RoboCup's
//! [Humanoid League](https://github.com/RoboCup-Humanoid-TC/GameController) (version 12) and
//! [Humanoid Soccer League](https://github.com/RoboCup-HumanoidSoccerLeague/GameController) (version 19).

use nuclear_ros::{Message, record};
use serde::{Deserialize, Serialize};

use super::{GameState, Phase, Player, Score, Side};

const HEADER: &[u8] = b"RGme";
pub(super) const NO_TEAM: u8 = 255;
pub(super) const MOST_PLAYERS: usize = 20;
/// Two periods of a game, as both versions number them. 0 is normal time, and 2 extra time.
const SHOOT_OUT: u8 = 1;
const TIMEOUT: u8 = 3;

/// A version of the protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Version {
    /// The Humanoid League's.
    V12 = 12,
    /// The Humanoid Soccer League's, since 2026.
    V19 = 19,
}

/// What one packet says to one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Message, Serialize, Deserialize)]
#[message(codec = record::msgpack())]
#[non_exhaustive]
pub struct Ruling {
    /// The protocol that it came in, and that the reply must use.
    pub version: Version,
    /// The game, as far as one packet can tell.
    pub state: GameState,
    /// Whether the clock is running until the ball is free for both teams.
    pub ball_is_reserved: bool,
    /// The teams change ends when this changes.
    pub is_first_half: bool,
}

/// Why a datagram is ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Ignored {
    /// It does not start as a GameController's packet does.
    #[error("it is not from a GameController")]
    Foreign,
    /// It has this version.
    #[error("it has version {0}, and only 12 and 19 are understood")]
    UnknownVersion(u8),
    /// It has this many bytes, too few or too many for its version.
    #[error("it has {0} bytes, where version 12 has 688 and version 19 has 198")]
    WrongLength(usize),
    /// The named field has a value that its version does not define.
    #[error("its {0} is {1}, which means nothing")]
    Malformed(&'static str, u8),
    /// It is for a game between these teams.
    #[error("it is for teams {0} and {1}; if this robot is in one, set `team` in player.yaml")]
    OtherTeams(u8, u8),
    /// Its version has no room for a player of this number.
    #[error("it has no player {0}: lower `number` in player.yaml")]
    NoSuchPlayer(u8),
}

/// Reads what a datagram says to `player`.
pub fn parse(datagram: &[u8], player: Player) -> Result<Ruling, Ignored> {
    let wrong_length = Ignored::WrongLength(datagram.len());
    let rest = datagram.strip_prefix(HEADER).ok_or(Ignored::Foreign)?;
    match *rest.first().ok_or(wrong_length)? {
        12 => version_12(datagram.try_into().or(Err(wrong_length))?, player),
        19 => version_19(datagram.try_into().or(Err(wrong_length))?, player),
        version => Err(Ignored::UnknownVersion(version)),
    }
}

fn version_12(packet: &[u8; 688], player: Player) -> Result<Ruling, Ignored> {
    const TEAM: TeamLayout = TeamLayout {
        score: 2,
        players: 266,
        player_size: 6,
    };
    if packet[5] != 0 {
        return Err(Ignored::Malformed("version's high byte", packet[5]));
    }
    let teams = Teams::find(&packet[24..], TEAM, player)?;
    let (state, first_half, kicking_team) = (packet[9], packet[10], packet[11]);
    let (secondary_state, set_play_team, set_play_step) = (packet[12], packet[13], packet[14]);
    let ball_is_reserved = i16::from_le_bytes([packet[22], packet[23]]) > 0;

    let mut game = teams.state(state, secondary_state, kicking_team, ball_is_reserved)?;
    match secondary_state {
        ..=TIMEOUT => {}
        4..=9 => {
            // The robots stand in step 0, line up in step 1, and stand again in step 2.
            game.lining_up = set_play_step == 1;
            game.stopped = !game.lining_up;
            (game.kick_off, game.set_play) = (None, teams.side(set_play_team));
        }
        unknown => return Err(Ignored::Malformed("secondary state", unknown)),
    }
    Ok(Ruling {
        version: Version::V12,
        state: game,
        ball_is_reserved,
        is_first_half: first_half != 0,
    })
}

fn version_19(packet: &[u8; 198], player: Player) -> Result<Ruling, Ignored> {
    const TEAM: TeamLayout = TeamLayout {
        score: 4,
        players: 10,
        player_size: 4,
    };
    let teams = Teams::find(&packet[18..], TEAM, player)?;
    let (stopped, game_phase, state) = (packet[8], packet[9], packet[10]);
    let (set_play, first_half, kicking_team) = (packet[11], packet[12], packet[13]);
    let ball_is_reserved = i16::from_le_bytes([packet[16], packet[17]]) > 0;

    let mut game = teams.state(state, game_phase, kicking_team, ball_is_reserved)?;
    game.stopped |= stopped != 0;
    if game_phase > TIMEOUT {
        return Err(Ignored::Malformed("game phase", game_phase));
    }
    match set_play {
        0 => {}
        1..=6 => (game.kick_off, game.set_play) = (None, teams.side(kicking_team)),
        unknown => return Err(Ignored::Malformed("set play", unknown)),
    }
    Ok(Ruling {
        version: Version::V19,
        state: game,
        ball_is_reserved,
        is_first_half: first_half != 0,
    })
}

/// Offsets in a team's record. It starts with the team's number, and a player's with its penalty.
struct TeamLayout {
    score: usize,
    players: usize,
    player_size: usize,
}

/// What the two teams' records, which end a packet, say to one player.
struct Teams {
    ours: u8,
    theirs: u8,
    score: Score,
    penalised: bool,
}

impl Teams {
    fn find(records: &[u8], layout: TeamLayout, player: Player) -> Result<Self, Ignored> {
        let (left, right) = records.split_at(records.len() / 2);
        let (ours, theirs) = match player.team {
            team if team == left[0] => (left, right),
            team if team == right[0] => (right, left),
            _ => return Err(Ignored::OtherTeams(left[0], right[0])),
        };
        let mut players = ours[layout.players..].chunks_exact(layout.player_size);
        let record = (player.number.checked_sub(1))
            .and_then(|index| players.nth(index.into()))
            .ok_or(Ignored::NoSuchPlayer(player.number))?;
        Ok(Self {
            ours: ours[0],
            theirs: theirs[0],
            score: Score {
                ours: ours[layout.score],
                theirs: theirs[layout.score],
            },
            penalised: record[0] != 0,
        })
    }

    /// Controllers name no team by 255 or by 128, so any third number counts as none.
    fn side(&self, team: u8) -> Option<Side> {
        match team {
            _ if team == self.ours => Some(Side::Ours),
            _ if team == self.theirs => Some(Side::Theirs),
            _ => None,
        }
    }

    /// What both versions say alike. `period` is version 12's secondary state, or version 19's game phase.
    fn state(
        &self,
        state: u8,
        period: u8,
        kicking_team: u8,
        ball_is_reserved: bool,
    ) -> Result<GameState, Ignored> {
        let phase = match state {
            0 => Phase::Initial,
            1 => Phase::Ready,
            2 => Phase::Set,
            3 => Phase::Playing,
            4 => Phase::Finished,
            unknown => return Err(Ignored::Malformed("state", unknown)),
        };
        // The packet goes on naming the team that kicked off, after the ball is free for both.
        let is_kick_off = phase != Phase::Playing || ball_is_reserved || period == SHOOT_OUT;
        Ok(GameState {
            phase,
            stopped: period == TIMEOUT,
            kick_off: self.side(kicking_team).filter(|_| is_kick_off),
            penalised: self.penalised,
            score: self.score,
            ..GameState::default()
        })
    }
}
