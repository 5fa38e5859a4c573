//! The robot, tested through its public items and its command line.

mod athlete;
mod bench;
mod check;
mod command_line;
mod configuration;
mod detection;
mod estimation;
mod folders;
mod frame_files;
mod graph;
mod kicking;
mod labelled_frames;
mod printing;
mod reactors;
mod recovery;
mod rig;
mod safety;
mod scripts;
mod seeds;
mod servo_bus;
mod simulated;
mod stock_motions;
mod topics;
mod walking;
mod webcam;
