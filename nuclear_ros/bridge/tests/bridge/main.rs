//! The bridge between power plants that are joined by a bus in memory.

mod errors;
mod exports;
mod imports;
mod network;
mod parameter_files;
mod parameters;
mod services;
mod threads;
mod type_description;
