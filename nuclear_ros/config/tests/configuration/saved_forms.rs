//! A file as people really save it gives the same result as a clean one.

use crate::rig::{Gains, Gait, fault, read};

const CLEAN: &str = "period: 1.0\nname: stroll\ngains:\n  p: 2.0\n  d: 0.25\nbalance: true\n";

fn expected() -> Gait {
    Gait {
        period: 1.0,
        name: "stroll".to_owned(),
        gains: Gains { p: 2.0, d: 0.25 },
        balance: true,
        ..Gait::default()
    }
}

#[test]
fn line_ends_marks_comments_and_spellings_change_nothing() {
    let forms = [
        CLEAN.to_owned(),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "  # why\n\n"),
        CLEAN.replace('\n', " \t\n"),
        CLEAN.replace(' ', "\u{a0}"),
        CLEAN.replace(".0", ""),
        CLEAN.replace("true", "Yes"),
        CLEAN.replace("1.0", "'1.0'"),
        CLEAN.replace("0.25", "2.5e-1"),
        CLEAN.replace("2.0", "!!float 2"),
        CLEAN.trim_end().to_owned(),
        format!("\u{feff}{CLEAN}"),
        format!("%YAML 1.2\n---\n{CLEAN}...\n"),
        format!("---\n{CLEAN}---\n"),
        r#"{"period": 1, "name": "stroll", "gains": {"p": 2, "d": 0.25}, "balance": true}"#.into(),
    ];
    for form in forms {
        assert_eq!(read(&form), Ok(expected()), "{form:?}");
    }
}

#[test]
fn utf_16_loads_with_or_without_its_mark() {
    for text in [CLEAN.to_owned(), format!("\u{feff}{CLEAN}")] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = text.encode_utf16().flat_map(order).collect();
            assert_eq!(read(bytes), Ok(expected()));
        }
    }
}

#[test]
fn another_encoding_is_harmless_in_a_comment_and_refused_in_a_value() {
    assert_eq!(
        read([b"# 30\xb0\n", CLEAN.as_bytes()].concat()),
        Ok(expected())
    );
    let cause = "walk.yaml line 2: this text is in an unknown encoding: save the file as UTF-8";
    assert_eq!(fault(b"steps: 1\nname: caf\xe9\n"), cause);
}

#[test]
fn a_file_or_section_that_says_nothing_leaves_the_defaults() {
    for form in [
        "",
        "\n",
        "\u{feff}",
        "# steps: 9\n",
        "---\n",
        "null",
        "{}",
        "gains:\n  # p: 1\n",
    ] {
        assert_eq!(read(form), Ok(Gait::default()), "{form:?}");
    }
}

#[test]
fn text_that_looks_like_something_else_stays_text() {
    for name in ["1.10", "no", "007", "true", "0x1F", "10\u{a0}kg"] {
        assert_eq!(read::<Gait>(format!("name: {name}")).unwrap().name, name);
    }
}

#[test]
fn whole_numbers_load_in_each_spelling() {
    for steps in [
        "16", "+16", "016", "0x10", "0o20", "0b1_0000", "16.0", "1.6e1",
    ] {
        assert_eq!(
            read::<Gait>(format!("steps: {steps}")).unwrap().steps,
            16,
            "{steps}"
        );
    }
}
