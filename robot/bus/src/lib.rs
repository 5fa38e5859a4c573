//! The Darwin-OP's servo bus.

#![forbid(unsafe_code)]
