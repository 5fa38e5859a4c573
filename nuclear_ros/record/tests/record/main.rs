//! Recording, replay and crash capture, as a user meets them.

mod bags;
mod codec;
mod damaged_files;
mod disks;
mod format;
mod replay;
mod rover;
mod topics;
