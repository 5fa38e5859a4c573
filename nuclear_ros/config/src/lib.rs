//! Typed YAML configuration, delivered before the first message and again on each change.
//!
//! ```
//! use nuclear_ros::config::{self, Configuration, ConfigWords, Settings, Value};
//! use nuclear_ros::{PowerPlant, Reactions, Reactor};
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Serialize, Deserialize)]
//! struct Gait {
//!     #[serde(deserialize_with = "config::positive")]
//!     period: f32,
//! }
//!
//! #[derive(Default)]
//! struct Walk {
//!     period: f32,
//! }
//!
//! impl Reactor for Walk {
//!     fn install(&mut self, reactions: &mut Reactions<Self>) {
//!         reactions.on(Self::configure).configuration("walk.yaml").defaults("period: 0.6");
//!     }
//! }
//!
//! impl Walk {
//!     fn configure(&mut self, gait: Configuration<Gait>) {
//!         self.period = gait.period;
//!     }
//! }
//!
//! let plant = PowerPlant::builder().install(Walk::default()).stepped()?;
//! let settings = Settings::of(plant.handle());
//! assert_eq!(settings.get("walk.period").unwrap().value, Value::Float(0.6));
//!
//! let refusal = settings.set("a test", [("walk.period", Value::Float(-0.6))]).unwrap_err();
//! assert_eq!(refusal.to_string(), "a test: period must be positive, found -0.6");
//! # Ok::<(), nuclear_ros::BuildError>(())
//! ```
//!
//! A struct that several reactors take can name its own file, as a [`ConfigFile`].
//! [`Layers`] says which folders are read. [`Settings`] lists, overrides and follows the values.

// A file becomes a `tree` whose nodes know their line. The trees of all layers are merged, and
// `typed` turns the result into the user's struct. `store` keeps the last good values and hands them
// to reactions, and `watch` tells it when to read again.

#![forbid(unsafe_code)]

mod config_file;
mod error;
mod layers;
mod origin;
mod ranges;
mod settings;
mod store;
mod tree;
mod typed;
mod value;
mod watch;
mod word;
mod written;

pub use config_file::ConfigFile;
pub use error::ConfigError;
pub use layers::Layers;
pub use origin::Origin;
pub use ranges::{fraction, non_negative, positive};
pub use settings::{Setting, Settings};
pub use value::Value;
pub use word::{ConfigWords, Configuration};

/// What `nuclear_ros_bridge` needs of this crate. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub mod written {
        pub use crate::tree::{Content, Node};
        pub use crate::written::{error, parse, preset, read};
    }
}
