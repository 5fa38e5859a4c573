//! The robot, tested through its public items and its command line.

mod bench;
mod check;
mod command_line;
mod configuration;
mod detection;
mod estimation;
mod folders;
mod frame_files;
mod graph;
mod labelled_frames;
mod printing;
mod reactors;
mod rig;
mod safety;
mod scripts;
mod seeds;
mod servo_bus;
mod simulated;
mod topics;
mod walking;
mod webcam;
