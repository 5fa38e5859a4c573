//! A value of any type, held without an allocation if it is small.

use smallbox::{SmallBox, smallbox, space::S8};
use std::any::Any;

/// Carries a cause's data and a task's inputs. Up to eight words stay off the heap.
pub(crate) struct Parcel(SmallBox<dyn Any + Send, S8>);

impl Parcel {
    #[inline]
    pub(crate) fn new<T: Send + 'static>(value: T) -> Self {
        Self(smallbox!(value))
    }

    #[inline]
    pub(crate) fn get<T: 'static>(&self) -> Option<&T> {
        self.0.downcast_ref()
    }

    #[inline]
    pub(crate) fn open<T: 'static>(self) -> Result<T, Self> {
        self.0.downcast().map(SmallBox::into_inner).map_err(Self)
    }
}
