//! Publishing without a conversion: the `rmw` message types are the C structs that rcl reads.

use client_cases::{Publisher, Result};
use rclrs::MessageIDL;

/// Keeps its message, of which `prepare` changes only what must change.
pub struct Reusing<M: MessageIDL> {
    pub publisher: rclrs::Publisher<M>,
    pub message: M,
    pub prepare: fn(&mut M, u64),
}

impl<M: MessageIDL> Publisher for Reusing<M> {
    fn publish(&mut self, number: u64) -> Result {
        (self.prepare)(&mut self.message, number);
        Ok(self.publisher.publish(&self.message)?)
    }

    fn subscribers(&self) -> Result<usize> {
        Ok(self.publisher.get_subscription_count()?)
    }
}
