//! `Option`: an input that may be absent.

use crate::DropReason;
use crate::extend::{AnyMessage, Cause, Declaration, Input};

/// `None` where the input would have dropped the task. The plant builds even if nothing emits it.
impl<I: Input> Input for Option<I> {
    type State = I::State;

    fn bind(declaration: &mut Declaration) -> I::State {
        declaration.optionally(I::bind)
    }

    #[inline]
    fn fetch(state: &I::State, cause: &mut Cause) -> Result<Self, DropReason> {
        Ok(I::fetch(state, cause).ok())
    }

    fn messages(&self) -> Vec<AnyMessage> {
        self.as_ref().map(I::messages).unwrap_or_default()
    }
}
