//! Logs and traces of stepped plants.

mod logs;
mod traces;
