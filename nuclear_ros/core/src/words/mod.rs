//! The vocabulary, one word to a file. A word is a parameter of a reaction, or a method on the line
//! that binds it.

mod aligned;
mod all_of;
mod always;
mod buffer;
mod by_source;
mod current_task;
mod deadline;
mod every;
mod group;
mod idle;
mod inline;
mod keep_newest;
mod last;
mod once;
mod optional;
mod pool;
mod priority;
mod shared;
mod shutdown;
mod startup;
mod stop_signal;
mod store;
mod trigger;
mod watchdog;
mod with;

pub use aligned::{Interpolate, Interpolated, MaxAge, Nearest};
pub use by_source::BySource;
pub use current_task::CurrentTask;
pub use group::Group;
pub use inline::Inline;
pub use last::Last;
pub use pool::Pool;
pub use priority::Priority;
pub use shutdown::{ReadyToStop, Stopping};
pub use stop_signal::StopSignal;
pub use store::Store;
pub use trigger::Trigger;
pub use with::With;
