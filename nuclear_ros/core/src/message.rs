//! What can be emitted.

use crate::{BoxError, Time};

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
}

/// Turns a message into bytes and back. Attach it with `#[message(codec = …)]`.
#[derive(Debug)]
pub struct Codec<T> {
    encode: fn(&T, &mut Vec<u8>) -> Result<(), BoxError>,
    decode: fn(&[u8]) -> Result<T, BoxError>,
}

impl<T> Codec<T> {
    /// A codec from its two halves. `encode` appends to the buffer.
    pub const fn new(
        encode: fn(&T, &mut Vec<u8>) -> Result<(), BoxError>,
        decode: fn(&[u8]) -> Result<T, BoxError>,
    ) -> Self {
        Self { encode, decode }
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
