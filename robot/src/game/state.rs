//! What the referee has said, as this robot needs to know it.

use std::fmt;

use nuclear_ros::Message;
use serde::{Deserialize, Serialize};

/// The state of the game, emitted when it changes. The default is open play, which is also what a
/// robot assumes until it has heard a GameController.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Message, Serialize, Deserialize)]
pub struct GameState {
    /// How far the half has got.
    pub phase: Phase,
    /// Whether the referee has stopped play, to place the ball or for a timeout.
    pub stopped: bool,
    /// Whether this robot is penalised, sent off or a substitute.
    pub penalised: bool,
    /// Who takes the coming or running kick-off. Neither does at a dropped ball, or in open play.
    pub kick_off: Option<Side>,
    /// Who takes the coming or running free kick, penalty kick, corner, goal kick or throw-in.
    pub set_play: Option<Side>,
    /// Whether the teams are taking their places for that set play, so neither may touch the ball.
    pub lining_up: bool,
    /// The goals so far.
    pub score: Score,
}

/// The phases of a half. After a goal the game goes back to `Ready`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// The robots wait beside the field.
    Initial,
    /// They walk to their places.
    Ready,
    /// They stand while the ball is placed.
    Set,
    /// They play.
    #[default]
    Playing,
    /// The half is over.
    Finished,
}

/// One of the two teams.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    /// This robot's.
    Ours,
    /// The opponents'.
    Theirs,
}

/// The goals of each team.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    /// For this robot's team.
    pub ours: u8,
    /// For the opponents.
    pub theirs: u8,
}

/// What the rules let the robot do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instruction {
    /// Stand still. The head may move.
    Stand,
    /// Walk to a place in our half, for a kick-off.
    TakePosition,
    /// Leave the ball alone.
    KeepAway,
    /// Play the ball.
    Play,
}

impl GameState {
    /// All that behaviour has to obey.
    pub fn instruction(&self) -> Instruction {
        match self.phase {
            _ if self.penalised || self.stopped => Instruction::Stand,
            Phase::Initial | Phase::Set | Phase::Finished => Instruction::Stand,
            Phase::Ready => Instruction::TakePosition,
            Phase::Playing if self.lining_up => Instruction::KeepAway,
            Phase::Playing => match self.set_play.or(self.kick_off) {
                Some(Side::Theirs) => Instruction::KeepAway,
                Some(Side::Ours) | None => Instruction::Play,
            },
        }
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stand => "stands still",
            Self::TakePosition => "takes its position",
            Self::KeepAway => "keeps away from the ball",
            Self::Play => "plays",
        })
    }
}
