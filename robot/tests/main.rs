//! The robot, tested through its public items and its command line.

mod detection;
mod frame_files;
mod labelled_frames;
