//! The benchmark's cases, written for `nuclear_ros` as a user would write them.
//!
//! Each runs a plant with two workers, the real clock and otherwise default settings, and returns
//! its samples. `bench/run` drives them: see `docs/benchmarks.md`.

// Free-running cases.
pub mod chain;
pub mod co_messages;
pub mod idle;
pub mod inline;
pub mod throughput;
pub mod zero_copy;

// Paced cases.
pub mod cross_thread;
pub mod fan_out;
pub mod floor;
pub mod payload;
pub mod period_error;
pub mod timer_to_callback;

// What they share.
mod buffers;
pub mod paced;
pub mod trial;

use std::error::Error;

/// One figure for each sample, or why the case did not run to its end.
pub type Samples = Result<Vec<f64>, Box<dyn Error>>;

/// The number and the nanoseconds of each message of a paced case that arrived.
pub type Arrivals = Result<Vec<(u64, u64)>, Box<dyn Error>>;
