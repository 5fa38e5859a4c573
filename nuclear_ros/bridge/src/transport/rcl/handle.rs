//! Storage for an rcl object.

use std::ptr::NonNull;

/// An rcl struct on the heap, which never moves and to which Rust holds no reference, so that
/// rcl may keep pointers to it and write through them.
pub(super) struct Handle<T>(NonNull<T>);

// SAFETY: rcl objects belong to no thread, and the handle only gives out raw pointers. Whoever
// passes one to rcl answers for that call being safe against other threads.
unsafe impl<T> Send for Handle<T> {}
// SAFETY: as for `Send`.
unsafe impl<T> Sync for Handle<T> {}

impl<T> Handle<T> {
    pub(super) fn new(zero_initialised: T) -> Self {
        Self(NonNull::from(Box::leak(Box::new(zero_initialised))))
    }

    pub(super) fn as_ptr(&self) -> *mut T {
        self.0.as_ptr()
    }
}

impl<T> Drop for Handle<T> {
    fn drop(&mut self) {
        // SAFETY: the pointer came from a `Box` in `new`, and is freed only here.
        drop(unsafe { Box::from_raw(self.as_ptr()) });
    }
}

/// A C array as a slice. C may leave the pointer null when there is nothing in it.
///
/// # Safety
///
/// Unless `length` is zero, `array` must point at that many entries, unchanged during `'a`.
pub(super) unsafe fn entries<'a, T>(array: *const T, length: usize) -> &'a [T] {
    match length {
        0 => &[],
        // SAFETY: the caller's promise.
        _ => unsafe { std::slice::from_raw_parts(array, length) },
    }
}
