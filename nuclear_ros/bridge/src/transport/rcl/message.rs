//! A message as rcl holds it: serialised, or as a C struct.

use std::ffi::c_void;
use std::ptr::NonNull;

use r2r_rcl::*;

use super::handle::{Handle, entries};
use super::status::{check, log};
use super::type_support::CType;
use crate::Error;

/// Lends `payload` to a call that takes a `const` serialised message.
pub(super) fn borrowed(payload: &[u8]) -> rcl_serialized_message_t {
    rcl_serialized_message_t {
        buffer: payload.as_ptr().cast_mut(),
        buffer_length: payload.len(),
        buffer_capacity: payload.len(),
        // SAFETY: this only returns a plain struct.
        allocator: unsafe { rcutils_get_default_allocator() },
    }
}

/// Bytes that rcl writes. It grows to the largest message that it has held.
pub(super) struct Buffer(Handle<rcl_serialized_message_t>);

impl Buffer {
    pub(super) fn new() -> Self {
        // SAFETY: these only return plain structs. An empty array needs only its allocator.
        Self(Handle::new(unsafe {
            rcl_serialized_message_t {
                allocator: rcutils_get_default_allocator(),
                ..rcutils_get_zero_initialized_uint8_array()
            }
        }))
    }

    pub(super) fn as_ptr(&mut self) -> *mut rcl_serialized_message_t {
        self.0.as_ptr()
    }

    pub(super) fn bytes(&self) -> &[u8] {
        // SAFETY: rcl leaves `buffer_length` bytes at `buffer`, and changes them only through
        // `as_ptr`, which needs `&mut self`.
        unsafe {
            let array = &*self.0.as_ptr();
            entries(array.buffer, array.buffer_length)
        }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: the array is empty or was allocated by its own allocator.
        log(
            unsafe { rcutils_uint8_array_fini(self.as_ptr()) },
            "free a buffer",
        );
    }
}

/// A request or response as a C struct, since rcl has no serialised calls for services.
pub(super) struct CMessage {
    c_type: CType,
    message: NonNull<c_void>,
}

impl CMessage {
    pub(super) fn new(c_type: CType) -> Result<Self, Error> {
        // SAFETY: the function takes nothing, and returns an initialised message or null.
        let message = NonNull::new(unsafe { (c_type.create)() });
        let message = message.ok_or_else(|| Error::Transport {
            action: "make a C message".to_owned(),
            cause: "out of memory".to_owned(),
        })?;
        Ok(Self { c_type, message })
    }

    /// `payload` must be our own encoding: some middlewares abort the process on broken CDR.
    pub(super) fn deserialise(c_type: CType, payload: &[u8]) -> Result<Self, Error> {
        let message = Self::new(c_type)?;
        // SAFETY: rmw only reads the payload, and the message is of the type support's type.
        let status =
            unsafe { rmw_deserialize(&borrowed(payload), c_type.support, message.as_ptr()) };
        check(status, "turn CDR into a C message")?;
        Ok(message)
    }

    pub(super) fn serialise(&self) -> Result<Buffer, Error> {
        let mut buffer = Buffer::new();
        // SAFETY: the message is of the type support's type, and rmw resizes the buffer with the
        // buffer's own allocator.
        let status = unsafe { rmw_serialize(self.as_ptr(), self.c_type.support, buffer.as_ptr()) };
        check(status, "turn a C message into CDR")?;
        Ok(buffer)
    }

    pub(super) fn as_ptr(&self) -> *mut c_void {
        self.message.as_ptr()
    }
}

impl Drop for CMessage {
    fn drop(&mut self) {
        // SAFETY: the message came from this type's `create`, and is destroyed only here.
        unsafe { (self.c_type.destroy)(self.as_ptr()) };
    }
}
