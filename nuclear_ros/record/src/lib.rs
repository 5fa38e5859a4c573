//! Recording, replay and crash capture for `nuclear_ros`. Use it through that crate.

pub mod capture;
mod codec;
mod format;
pub mod nbs;
mod player;
mod recorder;
mod summary;
mod text;
mod track;

pub use codec::msgpack;
pub use player::{PlaybackEnded, PlaybackError, Player};
pub use recorder::{Recorder, RecorderCounters, RecorderCounts};
pub use summary::{Summary, SummaryError};
pub use track::Track;
