//! The bridge between power plants that are joined by a bus in memory.

mod errors;
mod exports;
mod imports;
mod network;
mod services;
mod threads;
