//! The task that this thread is running.
//!
//! It lets code that a reaction calls, a logger for one, ask which task it is in.

use crate::reaction::Call;
use std::cell::Cell;

// Null, or a reference that a `set` further up this thread's stack was given.
crate::sync::thread_local!(static CURRENT: Cell<*const Call> = const { Cell::new(std::ptr::null()) });

/// Makes `call` the current one while `during` runs.
#[inline(always)]
pub(crate) fn set(call: &Call, during: impl FnOnce()) {
    struct Restore(*const Call);

    impl Drop for Restore {
        #[inline]
        fn drop(&mut self) {
            CURRENT.with(|current| current.set(self.0));
        }
    }

    let _outer = Restore(CURRENT.with(|current| current.replace(call)));
    during();
}

/// Shows `look` the current call, if there is one.
#[inline]
pub(crate) fn with<T>(look: impl FnOnce(&Call) -> T) -> Option<T> {
    // SAFETY: `set` puts the outer pointer back before its borrow ends, even when unwinding, and
    // cannot return while `look`, which it called, is running.
    unsafe { CURRENT.with(Cell::get).as_ref() }.map(look)
}
