//! Recording, replay and crash capture for `nuclear_ros`. Use it through that crate.
//!
//! A [`Recorder`] writes a run to an MCAP file, and a [`Player`] feeds that to a plant again.
//! [`nbs`] does both for C++ NUClear's files, [`capture`] saves the arguments of a failed reaction,
//! and a [`Summary`] says what any of these files holds.

#![forbid(unsafe_code)]

pub mod capture;
mod codec;
mod error;
mod format;
mod mcap_file;
pub mod nbs;
mod player;
mod recorder;
mod summary;
mod text;
mod track;

pub use codec::msgpack;
pub use error::Error;
pub use player::{PlaybackEnded, Player};
pub use recorder::{Recorder, RecorderCounters, RecorderCounts};
pub use summary::Summary;
pub use track::Track;
