//! The benchmark's cases, written for `nuclear_ros` as a user would write them.
//!
//! Each runs a plant with two workers, the real clock and otherwise default settings, and returns
//! its samples. `bench/run` drives them: see `docs/benchmarks.md`.

pub mod chain;
pub mod fan_out;
pub mod idle;
pub mod inline;
mod trial;

/// One figure for each sample, or why the case did not run to its end.
pub type Samples = Result<Vec<f64>, Box<dyn std::error::Error>>;
