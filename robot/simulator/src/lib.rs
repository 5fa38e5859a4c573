//! A Darwin-OP on a soccer field, behind its real byte protocol.

#![forbid(unsafe_code)]
