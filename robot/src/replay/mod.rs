//! The third platform: a recording, in place of the robot or the simulator.
//!
//! `inputs` lists what is recorded and played. `bus` stands in for the servo bus, and `interruption`
//! makes Ctrl-C something that a replay can repeat. docs/replay.md says what is guaranteed.

mod bus;
mod inputs;
mod interruption;
mod progress;

pub(crate) use self::bus::RecordedBus;
pub(crate) use self::inputs::{play_inputs, record_inputs};
pub(crate) use self::interruption::Interruption;
pub(crate) use self::progress::Progress;
