//! The server, asked over loopback about plants that are stepped. `tests/browser` tests the page.

mod answers;
mod cost;
mod guard;
mod rig;
mod values;
