//! Recording, replay and crash capture for `nuclear_ros`. Use it through that crate.

mod codec;
mod format;
mod player;
mod recorder;
mod track;

pub use codec::msgpack;
pub use player::{PlaybackEnded, PlaybackError, Player};
pub use recorder::{Recorder, RecorderCounters, RecorderCounts};
pub use track::Track;
