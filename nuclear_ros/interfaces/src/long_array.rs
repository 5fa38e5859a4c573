//! `Default` and serde for arrays of over 32 elements, boxed or not, which have neither.

use std::marker::PhantomData;
use std::{fmt, iter};

use serde::de::{Error, SeqAccess, Visitor};
use serde::ser::SerializeTuple;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// `[T; N]` or `Box<[T; N]>`.
pub trait Array: TryFrom<Vec<Self::Element>> {
    type Element;
    const LENGTH: usize;

    fn elements(&self) -> &[Self::Element];
}

impl<T, const N: usize> Array for [T; N] {
    type Element = T;
    const LENGTH: usize = N;

    fn elements(&self) -> &[T] {
        self
    }
}

impl<T, const N: usize> Array for Box<[T; N]> {
    type Element = T;
    const LENGTH: usize = N;

    fn elements(&self) -> &[T] {
        self.as_slice()
    }
}

/// Boxes exactly `N` elements without moving them through the stack.
pub(crate) fn boxed<T, const N: usize>(elements: Vec<T>) -> Box<[T; N]> {
    elements
        .try_into()
        .unwrap_or_else(|_| unreachable!("the caller made {N} elements"))
}

/// A boxed array of default values.
pub fn boxed_default<T: Default, const N: usize>() -> Box<[T; N]> {
    boxed(iter::repeat_with(T::default).take(N).collect())
}

/// Writes a tuple, as serde does for a short array.
pub fn serialize<A: Array<Element: Serialize>, S: Serializer>(
    array: &A,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut tuple = serializer.serialize_tuple(A::LENGTH)?;
    array
        .elements()
        .iter()
        .try_for_each(|element| tuple.serialize_element(element))?;
    tuple.end()
}

/// Reads what [`serialize`] writes.
pub fn deserialize<'de, A: Array<Element: Deserialize<'de>>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<A, D::Error> {
    deserializer.deserialize_tuple(A::LENGTH, ArrayVisitor(PhantomData))
}

struct ArrayVisitor<A>(PhantomData<A>);

impl<'de, A: Array<Element: Deserialize<'de>>> Visitor<'de> for ArrayVisitor<A> {
    type Value = A;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an array of length {}", A::LENGTH)
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut sequence: S) -> Result<A, S::Error> {
        let elements = iter::from_fn(|| sequence.next_element().transpose());
        let elements: Vec<_> = elements.take(A::LENGTH).collect::<Result<_, _>>()?;
        let found = elements.len();
        A::try_from(elements).map_err(|_| S::Error::invalid_length(found, &self))
    }
}
