//! `inline`: force or forbid running on the emitter's thread.

use crate::Binding;

/// Whether a reaction runs on the thread that triggered it. With neither, it does for
/// [`Emit::inline`](crate::Emit::inline) only.
///
/// An inline task ignores its priority and pool. It is queued after all if its reactor or group is
/// busy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Inline {
    /// For every kind of emit. For very short reactions, since the emitter waits.
    Always,
    /// Not even for an inline emit.
    Never,
}

impl Binding<'_> {
    /// Forces or forbids running on the emitter's thread. See [`Inline`].
    pub fn inline(self, inline: Inline) -> Self {
        self.declare(|declaration| declaration.set_inline(inline))
    }
}
