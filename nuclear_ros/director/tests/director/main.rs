//! How the Director behaves. Each scenario runs stepped, where its events must come in exact order,
//! and on four workers, where each step must have the same events and keep each group's order.

mod answers;
mod basics;
mod conditions;
mod contests;
mod faults;
mod harness;
mod threads;
