//! The robot, tested through its public items and its command line.

mod command_line;
mod detection;
mod folders;
mod frame_files;
mod labelled_frames;
mod reactors;
mod topics;
