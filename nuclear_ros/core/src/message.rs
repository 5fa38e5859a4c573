//! What can be emitted.

use crate::{BoxError, Time};
use std::fmt::Debug;

/// A type that reactors pass to each other. Derive it.
///
/// A message is immutable and shared once emitted. It need not be `Clone` or serialisable.
///
/// ```
/// use nuclear_ros::{Message, Time};
///
/// #[derive(Message)]
/// #[message(stamp = self.taken_at)]
/// struct Image {
///     taken_at: Time,
///     pixels: Vec<u8>,
/// }
///
/// let image = Image { taken_at: Time::from_nanos(5), pixels: vec![] };
/// assert_eq!(image.stamp(), Some(Time::from_nanos(5)));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a message",
    label = "not a message",
    note = "put `#[derive(Message)]` on it, or wrap a type from another crate in a struct of your own"
)]
pub trait Message: Sized + Send + Sync + 'static {
    /// Whether [`stamp`](Self::stamp) gives a time, for every value.
    const STAMPED: bool = false;

    /// How the message becomes bytes, for the words that need that.
    const CODEC: Option<Codec<Self>> = None;

    /// The name in logs, errors and graphs, which leave out Rust module paths.
    fn name() -> &'static str {
        std::any::type_name::<Self>()
    }

    /// When the data was valid, on the plant's clock.
    fn stamp(&self) -> Option<Time> {
        None
    }

    /// How tools show the message. The derive gives this to any type that is `Debug`.
    fn as_debug(&self) -> Option<&dyn Debug> {
        None
    }
}

/// Lets the derive ask whether a type is `Debug`: where the inherent method does not apply, the
/// trait's is chosen.
#[doc(hidden)]
pub struct MaybeDebug<'a, T>(pub &'a T);

impl<'a, T: Debug> MaybeDebug<'a, T> {
    pub fn get(self) -> Option<&'a dyn Debug> {
        Some(self.0)
    }
}

#[doc(hidden)]
pub trait NotDebug<'a>: Sized {
    fn get(self) -> Option<&'a dyn Debug> {
        None
    }
}

impl<'a, T> NotDebug<'a> for MaybeDebug<'a, T> {}

/// Turns a message into bytes and back. Attach it with `#[message(codec = …)]`.
#[derive(Debug)]
pub struct Codec<T> {
    encode: fn(&T, &mut Vec<u8>) -> Result<(), BoxError>,
    decode: fn(&[u8]) -> Result<T, BoxError>,
    layout: Layout,
}

/// Names the bytes that a [`Codec`] makes, so that a file can say what it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// As in `cdr` or `msgpack`. It is empty unless the codec says.
    pub encoding: &'static str,
    /// Raised when the type changes so that old bytes no longer mean the same. It starts at 1.
    pub version: u32,
}

impl<T> Clone for Codec<T> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<T> Codec<T> {
    /// A codec from its two halves. `encode` appends to the buffer.
    pub const fn new(
        encode: fn(&T, &mut Vec<u8>) -> Result<(), BoxError>,
        decode: fn(&[u8]) -> Result<T, BoxError>,
    ) -> Self {
        let layout = Layout {
            encoding: "",
            version: 1,
        };
        Self {
            encode,
            decode,
            layout,
        }
    }

    /// Sets [`Layout::encoding`].
    pub const fn encoding(mut self, encoding: &'static str) -> Self {
        self.layout.encoding = encoding;
        self
    }

    /// Sets [`Layout::version`].
    pub const fn version(mut self, version: u32) -> Self {
        self.layout.version = version;
        self
    }

    /// What its bytes are called in a file.
    pub const fn layout(&self) -> Layout {
        self.layout
    }

    /// Appends the message's bytes to `buffer`.
    pub fn encode(&self, message: &T, buffer: &mut Vec<u8>) -> Result<(), BoxError> {
        (self.encode)(message, buffer)
    }

    /// Reads one message from all of `bytes`.
    pub fn decode(&self, bytes: &[u8]) -> Result<T, BoxError> {
        (self.decode)(bytes)
    }
}
