//! The robot, tested through its public items and its command line.

mod athlete;
mod bench;
mod check;
mod command_line;
mod configuration;
mod estimation;
mod folders;
mod graph;
mod hardware;
mod kicking;
mod printing;
mod reactors;
mod recovery;
mod rig;
mod safety;
mod scripts;
mod seeds;
mod sensing;
mod servo_bus;
mod simulated;
mod sitting;
mod stock_motions;
mod topics;
mod walking;
mod webcam;
