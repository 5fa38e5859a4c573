//! What the parameters that hold one message have in common.

/// Gives `$word<T>`, a wrapper of an `Arc<T>` or its like, its constructor and its conversions.
macro_rules! holds_a_message {
    ($word:ident) => {
        impl<T> $word<T> {
            /// Wraps a message, to call a reaction from a test.
            pub fn new(message: T) -> Self {
                Self::from(std::sync::Arc::new(message))
            }

            /// The message itself, to keep or to pass on without a copy.
            pub fn to_arc(&self) -> std::sync::Arc<T> {
                std::sync::Arc::clone(std::borrow::Borrow::borrow(&self.0))
            }
        }

        impl<T> std::ops::Deref for $word<T> {
            type Target = T;

            #[inline]
            fn deref(&self) -> &T {
                &self.0
            }
        }

        impl<T> From<std::sync::Arc<T>> for $word<T> {
            #[inline]
            fn from(message: std::sync::Arc<T>) -> Self {
                Self(message.into())
            }
        }

        impl<T> From<$word<T>> for std::sync::Arc<T> {
            fn from(input: $word<T>) -> Self {
                input.0.into()
            }
        }

        impl<T: std::fmt::Debug> std::fmt::Debug for $word<T> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                T::fmt(self, f)
            }
        }
    };
}

pub(crate) use holds_a_message;
