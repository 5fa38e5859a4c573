//! Obeying the referee.

mod state;

pub use self::state::{GameState, Instruction, Phase, Score, Side};
