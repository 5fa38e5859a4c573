//! Configuration as a user meets it: real files, read by a stepped plant.

mod binding;
mod editors;
mod faults;
mod layers;
mod limits;
mod overrides;
mod rig;
mod saved_forms;
mod types;
