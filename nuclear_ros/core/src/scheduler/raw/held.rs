//! A message that knows when nobody else has it, so that its memory serves the next one with no
//! allocation and no atomic instruction.
//!
//! An `Arc` can tell that too, but only by a compare-and-swap, and counts down by another.

use std::alloc::Layout;
use std::any::Any;
use std::borrow::Borrow;
use std::cell::Cell;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Larger messages are not worth holding memory for.
const LARGEST_REUSED: usize = 4096;

/// How many sizes of message a thread keeps memory for.
const SIZES: usize = 31;

thread_local!(static BLANKS: [Cell<Option<Blank>>; SIZES] = const { [const { Cell::new(None) }; SIZES] });

/// An `Arc<T>`.
pub(crate) struct Held<T> {
    message: ManuallyDrop<Arc<T>>,
    /// If set, no other `Arc` or `Weak` of the message exists, nor a reference to this one.
    is_sole: AtomicBool,
}

impl<T: 'static> Held<T> {
    #[inline(always)]
    pub(crate) fn new(message: impl Into<Arc<T>> + 'static) -> Self {
        // Tells a bare `T` from one that is shared already. The compiler settles this.
        let mut message = Some(message);
        let bare = (&mut message as &mut dyn Any).downcast_mut::<Option<T>>();
        match bare.and_then(Option::take) {
            // SAFETY: the `Arc` is new.
            Some(bare) => unsafe { Self::from_parts(Blank::fill(bare), true) },
            None => Self::from(message.expect("only a bare message is taken").into()),
        }
    }
}

impl<T> Held<T> {
    /// # Safety
    ///
    /// If `is_sole`, no other `Arc` or `Weak` of the message may exist.
    #[inline]
    pub(super) unsafe fn from_parts(message: Arc<T>, is_sole: bool) -> Self {
        Self {
            message: ManuallyDrop::new(message),
            is_sole: AtomicBool::new(is_sole),
        }
    }

    #[inline]
    pub(super) fn into_parts(self) -> (Arc<T>, bool) {
        let mut this = ManuallyDrop::new(self);
        // SAFETY: `this` is neither used nor dropped afterwards.
        let message = unsafe { ManuallyDrop::take(&mut this.message) };
        (message, *this.is_sole.get_mut())
    }

    /// The `Arc`, which may be cloned.
    #[inline]
    pub(crate) fn share(&self) -> &Arc<T> {
        self.is_sole.store(false, Relaxed);
        &self.message
    }
}

impl<T> Borrow<Arc<T>> for Held<T> {
    fn borrow(&self) -> &Arc<T> {
        self.share()
    }
}

impl<T> From<Held<T>> for Arc<T> {
    #[inline]
    fn from(held: Held<T>) -> Self {
        held.into_parts().0
    }
}

impl<T> From<Arc<T>> for Held<T> {
    #[inline]
    fn from(message: Arc<T>) -> Self {
        // SAFETY: it is not claimed to be the only one.
        unsafe { Self::from_parts(message, false) }
    }
}

impl<T> std::ops::Deref for Held<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.message
    }
}

impl<T> Drop for Held<T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: the field is not used again.
        let message = unsafe { ManuallyDrop::take(&mut self.message) };
        if size_of::<T>() <= LARGEST_REUSED && *self.is_sole.get_mut() {
            // SAFETY: by the invariant on `is_sole`.
            unsafe { Blank::keep(message) };
        }
    }
}

/// The only `Arc` of some memory that holds no value.
struct Blank {
    /// From `Arc::into_raw`, for a type of this shape.
    memory: *const (),
    shape: &'static Shape,
}

struct Shape {
    layout: Layout,
    free: unsafe fn(*const ()),
}

impl Shape {
    const fn of<T>() -> &'static Self {
        const {
            &Self {
                layout: Layout::new::<T>(),
                // SAFETY: `MaybeUninit<T>` has the layout of `T`, and drops nothing.
                free: |memory| drop(unsafe { Arc::from_raw(memory.cast::<MaybeUninit<T>>()) }),
            }
        }
    }
}

impl Blank {
    const fn place_of<T>() -> usize {
        size_of::<T>() % SIZES
    }

    /// `Arc::new`, in this thread's blank if it has one that fits.
    #[inline(always)]
    fn fill<T>(message: T) -> Arc<T> {
        let blank = BLANKS.try_with(|blanks| blanks[Self::place_of::<T>()].take());
        match blank {
            Ok(Some(blank)) if blank.shape.layout == Layout::new::<T>() => {
                let memory = ManuallyDrop::new(blank).memory.cast::<T>();
                // SAFETY: nothing else points to the memory. `from_raw` takes the pointer of any
                // type with the same size and alignment.
                unsafe {
                    memory.cast_mut().write(message);
                    Arc::from_raw(memory)
                }
            }
            _ => Arc::new(message),
        }
    }

    /// Drops the message, and keeps its memory for this thread.
    ///
    /// # Safety
    ///
    /// No other `Arc` or `Weak` of the message may exist.
    #[inline(always)]
    unsafe fn keep<T>(message: Arc<T>) {
        let memory = Arc::into_raw(message);
        let blank = Self {
            memory: memory.cast(),
            shape: Shape::of::<T>(),
        };
        // SAFETY: the caller has the only pointer to it, and `blank` treats it as gone.
        unsafe { memory.cast_mut().drop_in_place() };
        _ = BLANKS.try_with(|blanks| blanks[Self::place_of::<T>()].set(Some(blank)));
    }
}

impl Drop for Blank {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the pointer is of this shape, and is not used again.
        unsafe { (self.shape.free)(self.memory) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address<T>(held: &Held<T>) -> usize {
        std::ptr::from_ref::<T>(held).addr()
    }

    #[test]
    fn a_sole_message_is_dropped_at_once_and_its_memory_serves_another_type() {
        let counted = Arc::new(());
        let first = Held::<Option<Arc<()>>>::new(Some(counted.clone()));
        let memory = address(&first);
        drop(first);
        assert_eq!(Arc::strong_count(&counted), 1);

        // This would get the memory if it had gone back to the allocator.
        let _rival = Arc::new(0usize);
        let second = Held::<usize>::new(7usize);
        assert_eq!((address(&second), *second), (memory, 7));
        assert_eq!(Arc::into_inner(second.into_parts().0), Some(7));
    }

    #[test]
    fn a_message_that_was_shared_is_left_to_its_other_holders() {
        let held = Held::<u64>::new(1u64);
        let kept = held.share().clone();
        drop(held);
        let given = Held::<u64>::new(kept.clone());
        drop(given);
        let _next = Held::<u64>::new(2u64);
        assert_eq!((*kept, Arc::strong_count(&kept)), (1, 1));

        let held = Held::<u64>::new(3u64);
        let weak = Arc::downgrade(held.share());
        drop(held);
        assert!(weak.upgrade().is_none());
    }

    #[test]
    fn memory_of_another_size_or_alignment_is_not_used() {
        #[repr(align(64))]
        struct Aligned([u8; 64]);

        drop(Held::<[u8; 64]>::new([1u8; 64]));
        let aligned = Held::<Aligned>::new(Aligned([2; 64]));
        assert_eq!((address(&aligned) % 64, aligned.0), (0, [2; 64]));

        drop(Held::<[u8; 1]>::new([3u8]));
        let longer = Held::<[u8; 1 + SIZES]>::new([4u8; 1 + SIZES]);
        assert_eq!(*longer, [4; 1 + SIZES]);
    }
}
