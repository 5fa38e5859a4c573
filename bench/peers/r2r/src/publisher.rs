//! Publishing without the copy into a C struct that `r2r::Publisher::publish` makes each time.

use client_cases::{Publisher, Result};
use r2r::{NativeMsg, WrappedTypesupport};

/// Keeps its message as a C struct, of which `prepare` changes only what must change.
pub struct Reusing<M: WrappedTypesupport + 'static> {
    publisher: r2r::Publisher<M>,
    message: NativeMsg<M>,
    prepare: fn(&mut M::CStruct, u64),
}

// SAFETY: only `message` is not Send. It is made by `new`, never loaned, so it is the sole owner of
// plain heap memory, which any thread may use and free.
unsafe impl<M: WrappedTypesupport> Send for Reusing<M> {}

impl<M: WrappedTypesupport> Reusing<M> {
    pub fn new(
        publisher: r2r::Publisher<M>,
        message: &M,
        prepare: fn(&mut M::CStruct, u64),
    ) -> Self {
        Self {
            publisher,
            message: NativeMsg::from(message),
            prepare,
        }
    }
}

impl<M: WrappedTypesupport> Publisher for Reusing<M> {
    fn publish(&mut self, number: u64) -> Result {
        (self.prepare)(&mut self.message, number);
        Ok(self.publisher.publish_native(&mut self.message)?)
    }

    fn subscribers(&self) -> Result<usize> {
        Ok(self.publisher.get_inter_process_subscription_count()?)
    }
}
