//! `Option`: an input that may be absent.

use crate::DropReason;
use crate::extend::{Cause, Declaration, Input, Value};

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

    fn values(&self, keep: &mut dyn FnMut(Value)) {
        match self {
            Some(input) => input.values(keep),
            None => keep(Value::Absent),
        }
    }
}
