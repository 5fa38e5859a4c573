//! How a plant behaves, through the public API. Most tests step a plant and compare a list of events.

mod alignment;
mod clock;
mod co_messages;
mod emits;
mod failures;
mod graph;
mod groups;
mod harness;
mod life_cycle;
mod limits;
mod properties;
mod sources;
mod statistics;
mod switching;
mod threads;
mod timers;
mod wiring;
