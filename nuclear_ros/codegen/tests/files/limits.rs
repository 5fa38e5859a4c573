//! Input is taken up to each stated limit, and refused past it.

use crate::{assert_fault, generate, message};

#[test]
fn file_size() {
    assert!(message("#".repeat(1 << 20)).is_ok());
    assert_fault(message("#".repeat((1 << 20) + 1)), "msg/Ball.msg", "1 MiB");
}

fn fields(field_type: &str, count: usize) -> String {
    (0..count)
        .map(|index| format!("{field_type} f{index}\n"))
        .collect()
}

#[test]
fn number_of_fields() {
    assert!(message(fields("bool", 2000)).is_ok());
    assert_fault(
        message(fields("bool", 2001)),
        "msg/Ball.msg:2001",
        "at most 2000",
    );
}

#[test]
fn size_of_the_struct() {
    assert!(message(fields("uint8[16384]", 8)).is_ok());
    assert_fault(
        message(fields("uint8[16384]", 9)),
        "msg/Ball.msg:9",
        "128 KiB",
    );
}

#[test]
fn size_of_fixed_arrays() {
    assert!(message("uint8[268435456] x").is_ok());
    assert_fault(message("uint8[268435457] x"), "msg/Ball.msg:1", "256 MiB");
    let squared = [
        ("msg/A.msg", "B[4294967295] b"),
        ("msg/B.msg", "uint8[268435456] x"),
    ];
    assert_fault(generate(&squared), "msg/A.msg:1", "256 MiB");
}

#[test]
fn depth_of_nesting_whichever_file_is_read_first() {
    for name in [
        |level| format!("M{level:03}"),
        |level| format!("M{:03}", 999 - level),
    ] as [fn(usize) -> String; 2]
    {
        // Two fields a level: work that doubled with each would never end.
        let chain = |depth| {
            let text = |level| {
                if level < depth {
                    fields(&format!("{}[]", name(level + 1)), 2)
                } else {
                    String::new()
                }
            };
            let files: Vec<_> = (0..=depth)
                .map(|level| (format!("msg/{}.msg", name(level)), text(level)))
                .collect();
            generate(&files)
        };
        assert!(chain(32).is_ok());
        assert!(chain(33).unwrap_err().contains("more than 32 deep"));
    }
}

#[test]
fn a_long_faulty_line_is_not_repeated_in_full() {
    assert!(message("x".repeat(100_000)).unwrap_err().len() < 200);
}
