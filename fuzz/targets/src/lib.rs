//! Each module gives one parser any bytes at all, and panics if something that must hold does not.

mod borrowed;
mod cdr;
mod configuration;
mod debug_text;
mod game_controller;
mod mcap_file;
mod motion_file;
mod msg_file;
mod nbs_file;
mod ros_args;
mod servo_bus;
mod servo_packets;

// The borrowed files expect to find these at the root of their crate.
use borrowed::codegen::error::Error;
use borrowed::codegen::{catalogue, definition, error, hash, layout, parse, source};
use borrowed::platform;

/// One thing to fuzz.
#[derive(Debug)]
pub struct Target {
    /// Its module's.
    pub name: &'static str,
    /// Returns whether the parser accepted the input.
    pub run: fn(&[u8]) -> bool,
    /// Inputs to start from, all of which it accepts.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

macro_rules! target {
    ($module:ident) => {
        Target {
            name: stringify!($module),
            run: $module::run,
            seeds: $module::seeds,
        }
    };
}

/// All of them. `fuzz/run` reads their names from here.
pub const TARGETS: &[Target] = &[
    target!(cdr),
    target!(configuration),
    target!(debug_text),
    target!(game_controller),
    target!(mcap_file),
    target!(motion_file),
    target!(msg_file),
    target!(nbs_file),
    target!(ros_args),
    target!(servo_bus),
    target!(servo_packets),
];

/// A file in a folder that goes with it.
fn scratch(name: &str, contents: &[u8]) -> (tempfile::TempDir, std::path::PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, contents).unwrap();
    (folder, path)
}

fn virtual_plant() -> nuclear_ros::Builder {
    let plant = nuclear_ros::PowerPlant::builder().without_signals();
    plant.clock(nuclear_ros::Clock::simulated())
}

/// Printing an error is part of refusing an input, and can go wrong too.
fn refused(error: impl std::fmt::Display) -> bool {
    assert!(!error.to_string().is_empty());
    false
}
