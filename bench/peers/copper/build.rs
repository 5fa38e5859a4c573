//! Tells Copper's macros where to keep their build products.

fn main() {
    cu29_build::setup();
}
