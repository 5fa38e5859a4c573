//! The usual mistakes get errors that say what to do. Each `.stderr` file is what the user reads.
//!
//! After a change of compiler, look over the output of `TRYBUILD=overwrite cargo test --test mistakes`.

#[test]
fn the_usual_mistakes_get_readable_errors() {
    trybuild::TestCases::new().compile_fail("tests/mistakes/*.rs");
}
