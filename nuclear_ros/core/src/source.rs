//! Tells apart several senders of one message type.

use crate::DropReason;
use crate::extend::{Cause, Declaration, Input, Value};
use std::fmt;

/// Which of several cameras, topics or instances a message came from.
///
/// A reaction works in a source if its reactor was installed with
/// [`install_in`](crate::Builder::install_in), or it was bound with
/// [`in_source`](crate::Binding::in_source) or [`per_source`](crate::Binding::per_source).
///
/// | | In no source | In source `left` |
/// |---|---|---|
/// | Is triggered by | every message | messages from `left` or from no source |
/// | Co-message | the newest of all | the newest from `left`, else from no source |
/// | Emits | from no source | from `left` |
///
/// As a reaction's parameter, it is the source of the trigger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Source(Option<&'static str>);

impl Source {
    /// No source in particular.
    pub const NONE: Self = Self(None);

    /// The source called `name`. For a name read at start-up, use [`String::leak`].
    pub const fn new(name: &'static str) -> Self {
        Self(Some(name))
    }

    /// The source's name, unless it is [`NONE`](Self::NONE).
    pub const fn name(self) -> Option<&'static str> {
        self.0
    }

    /// Whether a reaction in this source hears a message from `origin`.
    #[inline]
    pub fn hears(self, origin: Self) -> bool {
        self.0.is_none() || origin.0.is_none() || self == origin
    }
}

impl From<&'static str> for Source {
    fn from(name: &'static str) -> Self {
        Self::new(name)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.unwrap_or("no source"))
    }
}

impl Input for Source {
    type State = ();

    fn bind(_: &mut Declaration) {}

    fn fetch((): &(), cause: &mut Cause) -> Result<Self, DropReason> {
        Ok(cause.origin())
    }

    fn values(&self, keep: &mut dyn FnMut(Value)) {
        keep(Value::Source(*self));
    }
}
