//! Every refusal names the file, the line and the cause.

use crate::rig::{Folder, Gains, Gait, Rig, fault, read};

#[test]
fn a_bad_value_is_named_with_its_line() {
    let cases = [
        ("period: -0.6", "period must be positive, found -0.6"),
        ("period: .nan", "period must be positive, found NaN"),
        ("period: 0,6", "period must be a number, found `0,6`"),
        (
            "period: 1e39",
            "period must be small enough for an f32, found `1e39`",
        ),
        ("period:", "period must be a number, found nothing"),
        ("steps: 256", "steps must be from 0 to 255, found `256`"),
        ("steps: 2.5", "steps must be a whole number, found `2.5`"),
        (
            "balance: maybe",
            "balance must be true or false, found `maybe`",
        ),
        ("gains: {p: high}", "gains.p must be a number, found `high`"),
        (
            "gains: 3",
            "gains must be a map of `key: value` lines, found `3`",
        ),
        ("offsets: [1, x]", "offsets[1] must be a number, found `x`"),
        ("offsets: 1", "offsets must be a list, found `1`"),
        ("limit: 2", "`limit` is set on line 2 already"),
        (
            "name: !secret x",
            "the tag `!secret` is not supported: write the value itself",
        ),
        (
            "name: a\0b",
            "it holds a zero byte: the file is damaged, or is not text",
        ),
    ];
    for (line, cause) in cases {
        let yaml = format!("# Walking\r\nlimit: 1\r\n{line}\r\n");
        assert_eq!(fault(yaml), format!("walk.yaml line 3: {cause}"));
    }
}

#[test]
fn an_unknown_key_comes_with_the_nearest_known_one() {
    let cause = "walk.yaml line 2: unknown key `peroid`; the nearest known one is `period`";
    assert_eq!(fault("steps: 1\nperoid: 1"), cause);
    let cause = "walk.yaml line 3: gains: unknown key `D`; the nearest known one is `d`";
    assert_eq!(fault("gains:\n  p: 1\n  D: 2"), cause);
}

#[test]
fn broken_yaml_is_refused_at_its_line() {
    for yaml in [
        "gains:\n\tp: 1\n",
        "steps: 1\n  name: x\n",
        "steps: 1\nname: *nobody\n",
    ] {
        let fault = fault(yaml);
        assert!(
            fault.starts_with("walk.yaml line 2: this is not YAML: "),
            "{fault}"
        );
    }
    assert!(fault("steps: 1\n---\nsteps: 2").starts_with("walk.yaml line 3: a second document"));
    assert!(fault("steps:1").contains("must be a map of `key: value` lines, found `steps:1`"));
}

#[test]
fn a_required_key_is_asked_for_in_the_file_or_with_the_places_searched() {
    let cause = "walk.yaml line 1: `d` is not set, and has no default";
    assert_eq!(read::<Gains>("p: 1").unwrap_err(), cause);

    let folder = Folder::new();
    let error = Rig::<Gains>::try_start(folder.layers().role("kick"))
        .err()
        .unwrap();
    let end = "configure: walk.yaml: `p` is not set, and has no default; there is no walk.yaml or role/kick/walk.yaml";
    assert!(folder.tidy(&error).ends_with(end), "{error}");
}

#[test]
fn what_is_no_file_is_refused() {
    let folder = Folder::new();
    let error = || folder.tidy(Rig::<Gait>::try_start(folder.layers()).err().unwrap());
    std::os::unix::fs::symlink("gone.yaml", folder.path("walk.yaml")).unwrap();
    assert!(error().ends_with("walk.yaml: it links to gone.yaml, which does not exist"));
    std::fs::create_dir(folder.path("gone.yaml")).unwrap();
    assert!(error().ends_with("walk.yaml: cannot read it: it is not a regular file"));
}
