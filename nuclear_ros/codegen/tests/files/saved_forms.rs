//! A file as people really save it gives the same types as a clean one.

use crate::{generate, message};

const CLEAN: &str = "# Grün.\n\nuint8 RED=1\nstring name \"a b\"\nfloat64[2] centre [1, 2]\n";

/// The code, less the lines that quote the file's text.
fn types(code: Result<String, String>) -> Vec<String> {
    let code = code.unwrap();
    let unquoted = code
        .lines()
        .filter(|line| !line.contains("#[doc"))
        .map(|line| match line.find("RIHS01_") {
            Some(hash) => &line[..hash + 71],
            None => line,
        });
    unquoted.map(str::to_owned).collect()
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{CLEAN}")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    };
    let forms: [Vec<u8>; 6] = [
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace('\n', "\r").into(),
        format!("\u{feff}{CLEAN}").into(),
        CLEAN.trim_end().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    let clean = message(CLEAN).unwrap();
    for form in forms {
        assert_eq!(message(form).unwrap(), clean);
    }
}

#[test]
fn spacing_and_comments_change_no_type() {
    let forms: [Vec<u8>; 6] = [
        CLEAN.replace(' ', "\t").into(),
        CLEAN.replace('\n', " \t\n\n").into(),
        CLEAN.replace('\n', "\n  ").into(),
        CLEAN.replace('\n', "# x = \"1\n").into(),
        CLEAN.replace('=', " = ").into(),
        [b"# Windows-1252: \xb0\n", CLEAN.as_bytes()].concat(),
    ];
    for form in forms {
        assert_eq!(types(message(form)), types(message(CLEAN)));
    }
}

#[test]
fn a_services_separator_may_have_spaces_and_a_comment() {
    let service = |text| types(generate(&[("srv/Kick.srv", text)]));
    assert_eq!(
        service("bool left\r\n--- # answer\r\nbool ok"),
        service("bool left\n---\nbool ok\n")
    );
}

#[test]
fn other_files_in_the_folder_are_passed_over() {
    let litter = [
        "msg/README.md",
        "msg/._Ball.msg",
        "msg/.#Ball.msg",
        "msg/Ball.msg~",
        "srv/Kick_Request.msg",
    ];
    let mut files = litter.map(|path| (path, "not a message")).to_vec();
    files.push(("msg/Ball.msg", CLEAN));
    assert_eq!(generate(&files).unwrap(), message(CLEAN).unwrap());
}

#[test]
fn comments_go_to_the_member_that_ros_gives_them_to() {
    let code = message("# top\n\n# above\nbool a # beside\n   # below\n# next\nbool b\n").unwrap();
    for doc in [
        r"top\n\nThe message `robot/msg/Ball`.",
        r"above\nbeside\nbelow\n\n`bool a`",
        r"next\n\n`bool b`",
    ] {
        assert!(
            code.contains(&format!("#[doc = \"{doc}\"]")),
            "{doc} is not in {code}"
        );
    }
}
