//! A web page that shows a running plant: its graph, reactions, messages, tasks and log.
//!
//! ```no_run
//! use nuclear_ros::PowerPlant;
//! use nuclear_ros::inspector::Inspector;
//!
//! PowerPlant::builder().install(Inspector::new()).run()?;
//! # Ok::<(), nuclear_ros::RunError>(())
//! ```
//!
//! A [`Panel`] adds a view of your own.
//!
//! The page asks, and the `server` answers from a thread of its own, so nothing piles up for a
//! browser that has stalled. While questions keep coming, a `watch` listens to the plant. `api` makes
//! the answers, and `value` reads a message's `Debug` text into a tree.

#![forbid(unsafe_code)]

mod api;
mod inspector;
mod journal;
mod panel;
mod server;
mod value;
mod watch;

pub use inspector::{Inspector, Serving};
pub use panel::{Messages, Panel};
