//! Room for one value of any type, which is put in and taken out where it lies.
//!
//! A `Box<dyn Any>` would cost a task an allocation, and a small-box crate costs it several virtual
//! calls and copies. Together those were over half of a hop.

use super::Held;
use std::any::TypeId;
use std::cell::{Cell, UnsafeCell};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::sync::Arc;

/// Holds the inputs of all but the widest signatures. `u64`, so that stamps fit on 32-bit targets too.
type Space = [u64; 8];

/// Carries a cause's data, or a task's inputs. A value that does not fit is boxed.
pub(crate) struct Parcel {
    /// If this is the kind of `T`, then `space` holds a `T` if that fits, and else a `Box<T>`.
    kind: Cell<Option<&'static Kind>>,
    space: UnsafeCell<MaybeUninit<Space>>,
    /// The contents are `Send`, and nothing more is known of them.
    contents: PhantomData<Box<dyn Send>>,
}

struct Kind {
    id: TypeId,
    drop: fn(&mut Parcel),
    /// Whether the value is the only `Arc` of a message, and has not been lent out.
    is_sole: bool,
}

impl Kind {
    const fn of<T: 'static, const IS_SOLE: bool>() -> &'static Self {
        const {
            &Self {
                id: TypeId::of::<T>(),
                drop: |parcel| drop(parcel.take::<T>()),
                is_sole: IS_SOLE,
            }
        }
    }
}

const fn fits<T>() -> bool {
    size_of::<T>() <= size_of::<Space>() && align_of::<T>() <= align_of::<Space>()
}

#[inline(always)]
fn fill<T>(space: &mut MaybeUninit<Space>, value: T) {
    let space = space.as_mut_ptr();
    if fits::<T>() {
        // SAFETY: the space is large and aligned enough.
        unsafe { space.cast::<T>().write(value) };
    } else {
        // SAFETY: a pointer fits the space.
        unsafe { space.cast::<Box<T>>().write(Box::new(value)) };
    }
}

impl Parcel {
    #[inline]
    pub(crate) const fn empty() -> Self {
        Self {
            kind: Cell::new(None),
            space: UnsafeCell::new(MaybeUninit::uninit()),
            contents: PhantomData,
        }
    }

    #[inline(always)]
    pub(crate) fn of<T: Send + 'static>(value: T) -> Self {
        let mut space = MaybeUninit::<Space>::uninit();
        fill(&mut space, value);
        Self {
            kind: Cell::new(Some(Kind::of::<T, false>())),
            space: UnsafeCell::new(space),
            contents: PhantomData,
        }
    }

    /// Replaces the contents.
    #[inline]
    pub(crate) fn put<T: Send + 'static>(&mut self, value: T) {
        self.clear();
        fill(self.space.get_mut(), value);
        self.kind.set(Some(Kind::of::<T, false>()));
    }

    /// Replaces the contents with an `Arc<T>`.
    #[inline]
    pub(crate) fn put_message<T: Send + Sync + 'static>(&mut self, message: Held<T>) {
        let (message, is_sole) = message.into_parts();
        self.put(message);
        if is_sole {
            self.kind.set(Some(Kind::of::<Arc<T>, true>()));
        }
    }

    /// Takes the contents if they are an `Arc<T>`.
    #[inline]
    pub(crate) fn take_message<T: 'static>(&mut self) -> Option<Held<T>> {
        let is_sole = self.kind.get()?.is_sole;
        let message = self.take::<Arc<T>>()?;
        // SAFETY: by the invariant on `is_sole`.
        Some(unsafe { Held::from_parts(message, is_sole) })
    }

    #[inline]
    pub(crate) fn get<T: 'static>(&self) -> Option<&T> {
        if !self.holds::<T>() {
            return None;
        }
        self.kind.set(Some(Kind::of::<T, false>()));
        let space = self.space.get();
        Some(match fits::<T>() {
            // SAFETY: by the invariant on `kind`. Only `&mut self` can end the value's life.
            true => unsafe { &*space.cast::<T>() },
            // SAFETY: as above.
            false => unsafe { &**space.cast::<Box<T>>() },
        })
    }

    #[inline]
    pub(crate) fn take<T: 'static>(&mut self) -> Option<T> {
        if !self.holds::<T>() {
            return None;
        }
        self.kind.set(None);
        let space = self.space.get();
        Some(match fits::<T>() {
            // SAFETY: by the invariant on `kind`, which now says that the value has moved out.
            true => unsafe { space.cast::<T>().read() },
            // SAFETY: as above.
            false => *unsafe { space.cast::<Box<T>>().read() },
        })
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        if let Some(kind) = self.kind.get() {
            (kind.drop)(self);
        }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.kind.get().is_none()
    }

    #[inline]
    pub(crate) fn contents_type(&self) -> Option<TypeId> {
        self.kind.get().map(|kind| kind.id)
    }

    #[inline]
    fn holds<T: 'static>(&self) -> bool {
        self.contents_type() == Some(TypeId::of::<T>())
    }
}

impl Drop for Parcel {
    #[inline]
    fn drop(&mut self) {
        self.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Debug, PartialEq)]
    #[repr(align(64))]
    struct Aligned;

    fn carries<P: Clone + std::fmt::Debug + PartialEq + Send + 'static>(payload: P) {
        let value = (payload, Arc::new(()));
        let mut parcel = Parcel::empty();
        parcel.put(value.clone());
        parcel.put(value.clone());
        assert_eq!(Arc::strong_count(&value.1), 2, "the first is dropped");
        assert_eq!(parcel.take::<u8>(), None);

        let mut moved = Box::new(parcel);
        assert_eq!(moved.get(), Some(&value));
        assert_eq!(moved.take(), Some(value.clone()));
        assert_eq!(moved.take::<(P, Arc<()>)>(), None);

        moved.put(value.clone());
        drop(moved);
        assert_eq!(Arc::strong_count(&value.1), 1);
    }

    #[test]
    fn values_of_any_size_and_alignment_come_back_and_are_dropped_once() {
        carries(());
        carries([7u64; 7]);
        carries([7u64; 8]);
        carries(Aligned);
    }

    #[test]
    fn a_message_that_was_looked_at_is_no_longer_taken_for_the_only_one() {
        let mut parcel = Parcel::empty();
        parcel.put_message(Held::<u64>::new(1u64));
        let kept = parcel.get::<Arc<u64>>().unwrap().clone();
        drop(parcel.take_message::<u64>().unwrap());
        let _next = Held::<u64>::new(2u64);
        assert_eq!((*kept, Arc::strong_count(&kept)), (1, 1));
    }
}
