//! The bus, tested through its public items.

mod driver;
mod emulator;
mod packets;
mod serial;

/// Bytes, as the manual writes them.
fn hex(text: &str) -> Vec<u8> {
    let byte = |digits| u8::from_str_radix(digits, 16).unwrap();
    text.split_whitespace().map(byte).collect()
}
