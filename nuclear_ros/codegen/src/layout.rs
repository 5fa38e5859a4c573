//! How much room a type takes, which decides what is boxed, what is `Copy` and what is refused.

use crate::definition::{Element, Field, Shape};

/// A larger array is boxed, since a message is built on the stack.
const MAX_INLINE_ARRAY_BYTES: u64 = 16 << 10;
const MAX_INLINE_BYTES: u64 = 128 << 10;
/// Well within a 32-bit address space.
const MAX_FIXED_BYTES: u64 = 256 << 20;
pub(crate) const MAX_DEPTH: usize = 32;

/// Sizes are those of a 64-bit target without padding, so that a type is the same everywhere.
#[derive(Clone, Copy, Default)]
pub(crate) struct Layout {
    inline_bytes: u64,
    /// The inline bytes and those of boxed arrays.
    fixed_bytes: u64,
    /// How many levels of messages lie below this one.
    depth: usize,
    pub(crate) owns_heap: bool,
}

impl Layout {
    /// `nested` is the layout of the field's element, if that is a message.
    pub(crate) fn of_field(field: &Field, nested: Option<Self>) -> Self {
        let element = Self::of_element(&field.element, nested);
        match field.shape {
            Shape::Single => element,
            Shape::Sequence { .. } => Self {
                depth: element.depth,
                ..Self::plain(24, true)
            },
            Shape::Array(length) => {
                let boxed = Self::is_boxed(field, nested);
                Self {
                    inline_bytes: if boxed {
                        8
                    } else {
                        element.inline_bytes * u64::from(length)
                    },
                    fixed_bytes: element.fixed_bytes * u64::from(length),
                    depth: element.depth,
                    owns_heap: element.owns_heap || boxed,
                }
            }
        }
    }

    pub(crate) fn is_boxed(field: &Field, nested: Option<Self>) -> bool {
        let element_bytes = Self::of_element(&field.element, nested).inline_bytes;
        matches!(field.shape, Shape::Array(length) if element_bytes * u64::from(length) > MAX_INLINE_ARRAY_BYTES)
    }

    fn of_element(element: &Element, nested: Option<Self>) -> Self {
        match (element, nested) {
            // An empty message still takes a byte on the wire.
            (_, Some(message)) => Self {
                inline_bytes: message.inline_bytes.max(1),
                fixed_bytes: message.fixed_bytes.max(1),
                depth: message.depth + 1,
                ..message
            },
            (Element::Primitive(primitive), _) => Self::plain(primitive.bytes.into(), false),
            _ => Self::plain(24, true),
        }
    }

    fn plain(bytes: u64, owns_heap: bool) -> Self {
        Self {
            inline_bytes: bytes,
            fixed_bytes: bytes,
            depth: 0,
            owns_heap,
        }
    }

    /// Adds a field to a message, unless that takes it past a limit.
    pub(crate) fn add(&mut self, field: Self) -> Result<(), String> {
        self.inline_bytes += field.inline_bytes;
        self.fixed_bytes += field.fixed_bytes;
        self.depth = self.depth.max(field.depth);
        self.owns_heap |= field.owns_heap;
        if self.depth > MAX_DEPTH {
            Err(too_deep())
        } else if self.fixed_bytes > MAX_FIXED_BYTES {
            Err(
                "the message's fixed arrays pass the limit of 256 MiB: use a sequence, `[]`"
                    .to_owned(),
            )
        } else if self.inline_bytes > MAX_INLINE_BYTES {
            Err("the message's struct passes the limit of 128 KiB: use a sequence, `[]`".to_owned())
        } else {
            Ok(())
        }
    }
}

pub(crate) fn too_deep() -> String {
    format!("messages are nested more than {MAX_DEPTH} deep")
}
