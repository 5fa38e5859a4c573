//! Vision's functions, on painted, rendered and real frames.

mod calibration;
mod detection;
mod frame_files;
mod labelled_frames;
mod light;
mod rendered;
mod stage;
mod venues;
