//! How many seeds the simulated tests try.

use std::ops::Range;

/// `short` seeds, or those from NUCLEAR_ROS_TEST_SEEDS, as in `0..20`.
pub(crate) fn seeds(short: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var("NUCLEAR_ROS_TEST_SEEDS") else {
        return short;
    };
    let (first, end) = text.split_once("..").expect("a range, as in 0..20");
    first.parse().unwrap()..end.parse().unwrap()
}
