use nuclear_ros::BoxError;
use nuclear_ros::bridge::RosArgs;

use crate::parameters::{Gait, Robot};
use crate::services::args;

/// The first gait of `/team/node`, with `yaml` as a parameter file and then the arguments `after`.
fn first_gait(yaml: impl AsRef<[u8]>, after: &str) -> Result<Gait, BoxError> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("robot.yaml");
    std::fs::write(&path, yaml)?;
    let line = [
        "--ros-args",
        "-r",
        "__ns:=/team",
        "--params-file",
        path.to_str().unwrap(),
    ];
    let (args, _) = RosArgs::split(line.into_iter().chain(after.split_whitespace()))?;
    Ok(Robot::start(args)?.gait())
}

fn steps(nodes: &str, steps: u8) -> String {
    format!("{nodes}:\n  ros__parameters:\n    walk.steps: {steps}\n")
}

#[test]
fn a_file_from_launch_is_in_the_first_configuration() {
    let yaml = "/team/node:\n  ros__parameters:\n    walk.period: 1\n    use_other_node: true\n    \
                walk.offsets: !!python/tuple\n    - 1\n    - 2.5\n    walk:\n      gains: {d: 3}\n";
    let gait = first_gait(yaml, "").unwrap();
    assert_eq!((gait.period, gait.offsets), (1.0, vec![1.0, 2.5]));
    assert_eq!((gait.gains["p"], gait.gains["d"]), (10.0, 3.0));
}

#[test]
fn a_section_counts_if_its_key_matches_the_node() {
    for nodes in [
        "/**",
        "team/node",
        "/team/*",
        "/*/node",
        "/**/node",
        "/team/**",
        "'**'",
    ] {
        assert_eq!(first_gait(steps(nodes, 9), "").unwrap().steps, 9, "{nodes}");
    }
    for nodes in ["node", "/*", "/team", "/other/**"] {
        assert_eq!(first_gait(steps(nodes, 9), "").unwrap().steps, 4, "{nodes}");
    }
    let nested = "/team:\n  node:\n    ros__parameters:\n      walk.steps: 9\n";
    assert_eq!(first_gait(nested, "").unwrap().steps, 9);
}

#[test]
fn later_values_win_in_rcls_order() {
    let (general, own) = (steps("/**", 1), steps("/team/node", 2));
    for (yaml, after, expected) in [
        (format!("{general}{own}"), "", 2),
        (format!("{own}{general}"), "", 1),
        (format!("{general}{}", steps("/**", 5)), "", 5),
        (format!("{general}---\n{own}"), "", 2),
        (own.clone(), "-p walk.steps:=3 -p walk.steps:=6", 6),
        (own.clone(), "-p other:walk.steps:=3", 2),
        (format!("{general}{own}"), "-p walk.steps:=3", 2),
    ] {
        assert_eq!(
            first_gait(&yaml, after).unwrap().steps,
            expected,
            "{yaml}{after}"
        );
    }
}

#[test]
fn numbers_and_switches_are_read_as_rcl_does_and_text_stays_as_written() {
    let gait = |rule: &str| {
        Robot::start(args(&format!("-p node:walk.{rule}")))
            .unwrap()
            .gait()
    };
    assert_eq!(gait("steps:=010").steps, 8);
    assert_eq!(gait("steps:=0X1f").steps, 31);
    assert_eq!(
        gait("offsets:=[010,-inf,1e-1]").offsets,
        [8.0, f64::NEG_INFINITY, 0.1]
    );
    assert!(gait("balance:=y").balance && gait("balance:=On").balance);
    assert!(gait("offsets:=[]").offsets.is_empty());
    assert_eq!(gait("path:='[[7,8]]'").path, [[7, 8]]);
    for text in ["010", "1.10", "on", "y", "nan", "a:=b", "/dev/ttyUSB0"] {
        assert_eq!(gait(&format!("label:={text}")).label, text);
    }
}

#[test]
fn a_file_may_be_saved_by_any_editor() {
    let windows = steps("/**", 9).replace('\n', "\r\n");
    let utf16 = Vec::from_iter(
        format!("\u{feff}{windows}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes),
    );
    for bytes in [format!("\u{feff}{windows}").into_bytes(), utf16] {
        assert_eq!(first_gait(bytes, "").unwrap().steps, 9);
    }
    for yaml in [
        "",
        "# nothing yet\n",
        "/**:\n  ros__parameters:\n  # walk.steps: 9\n",
    ] {
        assert_eq!(first_gait(yaml, "").unwrap().steps, 4);
    }
}

#[test]
fn a_fault_stops_the_start_and_names_its_line() {
    let with = |line: &str| format!("/**:\n  ros__parameters:\n    {line}\n");
    for (yaml, cause) in [
        (
            with("walk.period: -1"),
            "line 3: period must be positive, found -1",
        ),
        (with("walk.peroid: 1"), "line 3: unknown key `peroid`"),
        (with("walk.period:"), "line 3: `walk.period` has no value"),
        (
            with("start_type_description_service: 1"),
            "line 3: start_type_description_service must be true or false",
        ),
        (
            with(&format!("{}a: 1", "a.".repeat(32))),
            "line 3: a name may have at most",
        ),
        (
            steps("my-node", 1),
            "line 2: `my-node` is not a node's name",
        ),
        (
            "walk.period: 1".to_owned(),
            "line 1: a value must stand under a node's name",
        ),
        (
            "ros__parameters: {a: 1}".to_owned(),
            "line 1: a node's name, or `/**`, must stand above",
        ),
        (
            "/**:\n  ros_parameters:\n    a: 1".to_owned(),
            "line 3: a value must stand under",
        ),
    ] {
        let error = first_gait(yaml, "").unwrap_err().to_string();
        assert!(error.contains(&format!("robot.yaml {cause}")), "{error}");
    }
    let error = first_gait("", "--params-file absent.yaml")
        .unwrap_err()
        .to_string();
    assert!(error.starts_with("absent.yaml: cannot read it"), "{error}");
}
