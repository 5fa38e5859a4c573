//! A faulty file gets its name, line and cause.

use std::fs;

use nuclear_ros_codegen::Package;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{assert_fault, generate, message};

#[test]
fn a_faulty_line_is_named_with_its_cause() {
    let faults = [
        ("float64", "expected a type and then a name"),
        ("double x", "unknown type `double`: did you mean `float64`?"),
        ("time stamp", "did you mean `builtin_interfaces/Time`?"),
        ("Header header", "did you mean `std_msgs/Header`?"),
        (
            "geometry_msgs/msg/Point p",
            "did you mean `geometry_msgs/Point`?",
        ),
        ("geometry_msgs/Pointy p", "the package has no such message"),
        ("other/Thing t", "`Package::uses`"),
        ("int32 Upper", "`Upper` is not a valid field name"),
        ("int32 a__b", "not a valid field name"),
        ("int32 x;", "not a valid field name"),
        ("int32 x_", "not a valid field name"),
        ("int32 x=1", "leave out `=`"),
        ("int32 first", "`first` is already defined on line 2"),
        ("int32[0] x", "a size must be a whole number from 1"),
        ("int32[<=] x", "a size must be"),
        ("string<=-1 x", "a size must be"),
        ("int32[3 x", "must end with `]`"),
        ("int32[2][2] x", "array of arrays"),
        (
            "uint8 x 256",
            "in the default of `x`: uint8 takes a whole number from 0 to 255",
        ),
        ("int8 X=-129", "from -128 to 127"),
        ("int32 x 1.0", "whole number"),
        ("int32 x --1", "whole number"),
        ("int32 X=", "whole number"),
        ("float64 x 1,5", "takes a number"),
        ("float32 x 1e39", "too large for float32"),
        ("bool x yes", "expected `true`, `false`"),
        ("int32[2] x [1]", "expected 2 elements, found 1"),
        ("int32[<=1] x [1, 2]", "at most 1 elements, found 2"),
        ("int32[] x 1", "expected a list"),
        ("int32[] x [1,,2]", "comma with no element"),
        ("string[] x [\"a]", "lacks its closing quote"),
        ("string colour \"#ff0000\"", "`#` starts a comment"),
        ("string<=2 x abc", "above the bound of 2"),
        ("string x \"a\"b\"", "write a quote inside"),
        ("int32[] X=[1]", "a constant must be"),
        ("string<=3 X=a", "a constant must be"),
        ("std_msgs/Header h 1", "cannot have a value"),
        ("---", "belongs in a service"),
        (
            "Ball[] balls",
            "cannot contain itself: robot/msg/Ball -> robot/msg/Ball",
        ),
    ];
    for (line, cause) in faults {
        assert_fault(
            message(format!("# A ball.\nint32 first\n\n{line}\n")),
            "msg/Ball.msg:4",
            cause,
        );
    }
}

#[test]
fn a_cycle_through_several_files_is_spelled_out() {
    let result = generate(&[
        ("msg/A.msg", "B b"),
        ("msg/B.msg", "C c"),
        ("msg/C.msg", "\nB[<=1] b"),
    ]);
    assert_fault(
        result,
        "msg/C.msg:2",
        "robot/msg/B -> robot/msg/C -> robot/msg/B",
    );
}

#[test]
fn a_service_has_one_separator_and_counts_lines_from_the_top() {
    let service = |text| generate(&[("srv/Kick.srv", text)]);
    assert_fault(service("bool left"), "srv/Kick.srv", "needs a line `---`");
    assert_fault(service("---\nbool ok\n---"), "srv/Kick.srv:3", "only one");
    assert_fault(
        service("bool left\n---\nbool ok\nMissing m"),
        "srv/Kick.srv:4",
        "unknown type",
    );
}

#[test]
fn a_file_name_must_be_a_type_name() {
    assert_fault(
        generate(&[("msg/my_ball.msg", "")]),
        "msg/my_ball.msg",
        "not a valid type name",
    );
}

#[test]
fn a_service_cannot_take_the_rust_name_of_anothers_request() {
    let result = generate(&[("srv/Kick.srv", "---"), ("srv/KickRequest.srv", "---")]);
    assert_fault(result, "srv/KickRequest.srv", "robot/srv/Kick_Request");
}

#[test]
fn a_value_in_a_legacy_encoding_is_refused() {
    assert_fault(
        message(b"bool a\nstring name \"Ren\xe9\""),
        "msg/Ball.msg:2",
        "save the file as UTF-8",
    );
}

#[test]
fn a_package_needs_files_and_a_name_of_its_own() {
    let root = tempfile::tempdir().unwrap();
    let error = |name| {
        Package::new(name, root.path())
            .generate()
            .unwrap_err()
            .to_string()
    };
    assert!(error("robot").contains("found no msg/*.msg"));
    assert!(error("my-robot").contains("not a valid package name"));
    assert!(error("std_msgs").contains("is a standard package"));
}

#[test]
fn an_error_gives_its_place_to_programs_and_reads_well_from_main() {
    let root = tempfile::tempdir().unwrap();
    let file = root.path().join("msg/Ball.msg");
    fs::create_dir(root.path().join("msg")).unwrap();
    fs::write(&file, "\r\nbool").unwrap();
    let error = Package::new("robot", root.path()).generate().unwrap_err();
    assert_eq!((error.path(), error.line()), (file.as_path(), Some(2)));
    assert_eq!(format!("{error:?}"), error.to_string());
}

const TYPES: &[&str] = &[
    "string",
    "wstring<=2",
    "string[]",
    "int8",
    "float32[2]",
    "bool[<=1]",
    "Ball",
    "é[",
    "",
];
const PIECES: &[&str] = &[
    "\"", "'", "\\", "[", "]", ",", " ", "=", "#", "-", "0", "0x", "1", "_", "x", "u", "é", "😀",
    "\n",
];

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(2016),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_is_generated_or_refused_at_a_line(
        type_text in select(TYPES),
        name in select(&["x ", "x [", "X="][..]),
        pieces in vec(select(PIECES), 0..8),
        end in select(&["", "]"][..]),
    ) {
        match message(format!("{type_text} {name}{}{end}", pieces.concat())) {
            Ok(code) => prop_assert!(code.contains("pub struct Ball")),
            Err(error) => {
                let line = error.strip_prefix("msg/Ball.msg:").and_then(|rest| rest.split(':').next());
                prop_assert!(line.is_some_and(|line| line.parse::<usize>().is_ok()), "{error}");
            }
        }
    }
}
