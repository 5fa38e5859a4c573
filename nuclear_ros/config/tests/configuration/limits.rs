//! Input past a limit is refused, and input at it loads.

use crate::rig::{Gait, fault, read};
use serde::{Deserialize, Serialize};

#[test]
fn a_file_may_have_one_mebibyte() {
    let mut yaml = format!("offsets: [{}]\n", "0.125, ".repeat(140_000));
    yaml += &"#".repeat((1 << 20) - yaml.len());
    assert_eq!(read::<Gait>(&yaml).unwrap().offsets.len(), 140_000);
    assert_eq!(
        fault(yaml + "#"),
        "walk.yaml: it is larger than the limit of 1 MiB"
    );
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Nest(Vec<Nest>);

#[test]
fn values_may_be_nested_32_deep() {
    let nest = |depth: usize| "[".repeat(depth + 1) + &"]".repeat(depth + 1);
    assert!(read::<Nest>(nest(32)).is_ok());
    let through_an_alias = format!("[&a {}, [*a]]", nest(31));
    for yaml in [
        nest(33),
        nest(100_000),
        "- ".repeat(100_000),
        through_an_alias,
    ] {
        let cause = "walk.yaml line 1: values are nested more than 32 deep";
        assert_eq!(read::<Nest>(yaml).unwrap_err(), cause);
    }
}

#[test]
fn aliases_that_multiply_are_refused() {
    let mut yaml = "- &a0 []\n".to_owned();
    for level in 1..20 {
        yaml += &format!(
            "- &a{level} [{}]\n",
            format!("*a{}, ", level - 1).repeat(10)
        );
    }
    assert!(fault(yaml).ends_with("aliases stand for more than the limit of 1 MiB"));
    assert!(fault("&a [*a]").ends_with("this alias is inside what it stands for"));
}
