//! What the types rule out. Each `.stderr` file is what the user reads.
//!
//! After a change of compiler, look over the output of `TRYBUILD=overwrite cargo test --test mistakes`.

#[test]
fn the_types_rule_out_misuse_and_say_why() {
    trybuild::TestCases::new().compile_fail("tests/mistakes/*.rs");
}
