//! Whatever a message's `Debug` may print, which the inspector reads into a tree.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::borrowed::value::Value;

/// Returns whether it found a number where the seeds have one.
pub(crate) fn run(input: &[u8]) -> bool {
    let value = Value::of(&format_args!("{}", String::from_utf8_lossy(input)));
    value.number_at(".0").is_some()
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let map = BTreeMap::from([("a\"", Some(0.5)), ("b", None)]);
    let seeds = [
        format!(
            "{:?}",
            (Duration::from_millis(5), map, 'x', "y".repeat(1001))
        ),
        format!(
            "{:?}",
            (true, [0; 101], std::marker::PhantomData::<(u8, u8)>)
        ),
        format!("{:?}", (-1e30, crate::borrowed::game::GameState::default())),
    ];
    seeds.map(Vec::from).into()
}
