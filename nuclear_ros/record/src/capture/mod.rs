//! Saves what a reaction was called with when it fails, so that a test can run it again.
//!
//! Install [`CrashCapture`] in the program. Open one of its files as a [`Capture`] in a test.
//!
//! ```
//! use nuclear_ros::record::capture::{Capture, CrashCapture};
//! use nuclear_ros::{Message, PowerPlant, Reactions, Reactor, Trigger, record};
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Message, Serialize, Deserialize)]
//! #[message(codec = record::msgpack())]
//! struct Order(String);
//!
//! struct Parser;
//!
//! impl Parser {
//!     fn parse(&self, order: Trigger<Order>) -> Result<(), std::num::ParseIntError> {
//!         order.0.parse::<u32>().map(drop)
//!     }
//! }
//! # impl Reactor for Parser {
//! #     fn install(&mut self, reactions: &mut Reactions<Self>) { reactions.on(Self::parse); }
//! # }
//!
//! # let folder = tempfile::tempdir()?;
//! let plant = PowerPlant::builder().install(Parser).install(CrashCapture::new(folder.path()));
//! plant.emitter().send(Order("ten".to_owned()));
//! plant.stepped()?.settle();
//!
//! let file = folder.path().join("Parser.parse-1.capture.mcap");
//! let result = Capture::open(file)?.rerun(&mut Parser, Parser::parse)?;
//! assert!(result.is_err());
//! # Ok::<(), nuclear_ros::BoxError>(())
//! ```

mod folder;
pub(crate) mod format;
mod reactor;
mod read;
mod rerun;
mod restore;
mod saved;
mod write;

pub use reactor::CrashCapture;
pub use rerun::{Capture, Rerun};
pub use restore::Restore;
pub use saved::Saved;
