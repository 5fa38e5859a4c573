//! Vision's functions, on painted, rendered and real frames.

mod detection;
mod frame_files;
mod labelled_frames;
