//! Recording, replay and crash capture, as a user meets them.

mod bags;
mod capture;
mod codec;
mod damaged_files;
mod disks;
mod format;
mod logs;
mod nbs;
mod replay;
mod rover;
mod summary;
mod topics;
