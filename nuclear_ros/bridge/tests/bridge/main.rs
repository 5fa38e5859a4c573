//! The bridge between power plants that are joined by a bus in memory.

mod co_messages;
mod diagnostics;
mod errors;
mod exports;
mod imports;
mod logs;
mod network;
mod parameter_files;
mod parameters;
mod services;
mod settings;
mod sim_time;
mod threads;
mod transforms;
mod type_description;
