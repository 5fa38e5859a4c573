//! What a route keeps at hand for the one thread that is emitting into it.
//!
//! Most types have one emitter at a time. For that thread, one atomic swap here replaces those that
//! reading the shared list of listeners needs, and usually an allocation too. An emitter that finds
//! the express lane taken does not wait for it.

use super::listeners::Listeners;
use std::any::Any;
use std::sync::Arc;

/// Larger messages are not worth holding memory for.
const LARGEST_REUSED: usize = 4096;

pub(super) struct Express<T> {
    pub(super) listeners: Listeners<T>,
    /// The route's version when `listeners` was copied.
    pub(super) version: usize,
    /// The previous message, whose memory is used again once nobody else holds it.
    previous: Option<Arc<T>>,
}

impl<T: 'static> Express<T> {
    /// Holding on to a message must not be noticeable, so it can have no destructor.
    const REUSES: bool = !std::mem::needs_drop::<T>() && size_of::<T>() <= LARGEST_REUSED;

    pub(super) fn new() -> Self {
        Self {
            listeners: Listeners::default(),
            version: 0,
            previous: None,
        }
    }

    #[inline]
    pub(super) fn share(&mut self, message: impl Into<Arc<T>> + 'static) -> Arc<T> {
        if !Self::REUSES {
            return message.into();
        }
        // Tells a bare `T` from one that is shared already. The compiler settles this.
        let mut message = Some(message);
        let bare = (&mut message as &mut dyn Any).downcast_mut::<Option<T>>();
        let Some(bare) = bare.and_then(Option::take) else {
            return message.expect("only a bare message is taken").into();
        };
        if let Some(previous) = &mut self.previous
            && let Some(memory) = Arc::get_mut(previous)
        {
            *memory = bare;
            return previous.clone();
        }
        self.previous.insert(Arc::new(bare)).clone()
    }
}
