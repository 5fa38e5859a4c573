//! NUClear's recordings: `.nbs`, `.nbs.gz` and `.nbs.idx`.
//!
//! [`Player`] and [`Recorder`] are reactors. Under them, [`Reader`] and [`Writer`] need no plant.
//!
//! ```
//! use nuclear_ros::Time;
//! use nuclear_ros::record::nbs::{Packet, Reader, Writer, type_hash};
//!
//! # let folder = tempfile::tempdir()?;
//! let path = folder.path().join("pings.nbs.gz");
//! let mut writer = Writer::create(&path)?;
//! writer.write(&Packet::new(type_hash("message.Ping"), Time::ZERO, "hello"))?;
//! writer.finish()?;
//!
//! for packet in Reader::open([path])? {
//!     assert_eq!(packet?.payload, b"hello");
//! }
//! # Ok::<(), nuclear_ros::BoxError>(())
//! ```

mod error;
mod index;
pub(crate) mod log;
mod output;
mod packet;
mod player;
mod reader;
mod rebuild;
mod recorder;
mod reel;
mod routes;
mod scanner;
mod window;
mod writer;

pub use error::Error;
pub use packet::{Packet, type_hash};
pub use player::Player;
pub use reader::Reader;
pub use rebuild::rebuild_index;
pub use recorder::Recorder;
pub use writer::Writer;
