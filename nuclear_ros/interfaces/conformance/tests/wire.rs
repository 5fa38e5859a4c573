//! The bytes on the wire, and what is refused.

use nuclear_ros::interfaces::{CdrErrorKind, RosMessage};
use nuclear_ros::msg::std_msgs;
use nuclear_ros_interfaces_conformance::msg::{Bounded, Row, Table};

fn encoded(message: &impl RosMessage) -> Vec<u8> {
    let mut payload = vec![0xaa; 3];
    message.encode(&mut payload).unwrap();
    payload
}

fn refusal<M: RosMessage>(payload: &[u8]) -> CdrErrorKind {
    M::decode(payload).unwrap_err().kind()
}

#[test]
fn a_string_counts_its_final_nul() {
    assert_eq!(
        encoded(&std_msgs::String { data: "hi".into() }),
        b"\0\x01\0\0\x03\0\0\0hi\0"
    );
}

#[test]
fn an_empty_message_is_one_byte() {
    assert_eq!(encoded(&std_msgs::Empty {}), [0, 1, 0, 0, 0]);
    assert_eq!(
        refusal::<std_msgs::Empty>(&[0, 1, 0, 0]),
        CdrErrorKind::Truncated
    );
}

#[test]
fn an_empty_sequence_is_not_followed_by_padding() {
    let message = std_msgs::Float64MultiArray::default();
    assert_eq!(encoded(&message).len(), 4 + 12);
    assert_eq!(
        std_msgs::Float64MultiArray::decode(&encoded(&message)),
        Ok(message)
    );
}

#[test]
fn options_padding_and_trailing_bytes_are_ignored() {
    let payload = [
        0, 1, 0, 3, 7, 0xde, 0xad, 0xff, 0, 0, 0, 0, 0, 0, 0, 0, 0xbe, 0xef, 0xff,
    ];
    assert_eq!(
        Row::decode(&payload),
        Ok(Row {
            tag: 7,
            ..Default::default()
        })
    );
}

#[test]
fn a_string_of_length_zero_is_empty() {
    assert_eq!(
        std_msgs::String::decode(&[0, 1, 0, 0, 0, 0, 0, 0])
            .unwrap()
            .data,
        ""
    );
}

#[test]
fn each_fault_in_a_payload_has_its_own_cause() {
    use CdrErrorKind::*;
    assert_eq!(refusal::<std_msgs::Bool>(&[]), Truncated);
    assert_eq!(
        refusal::<std_msgs::Bool>(&[0, 7, 0, 0, 1]),
        UnknownEncoding([0, 7])
    );
    assert_eq!(refusal::<std_msgs::Bool>(&[0, 1, 0, 0, 2]), InvalidBool(2));
    assert_eq!(
        refusal::<std_msgs::String>(b"\0\x01\0\0\x02\0\0\0hi"),
        Unterminated
    );
    assert_eq!(
        refusal::<std_msgs::String>(b"\0\x01\0\0\x02\0\0\0\xff\0"),
        InvalidText
    );
    assert_eq!(
        refusal::<std_msgs::String>(b"\0\x01\0\0\x04\0\0\0hi\0"),
        ImpossibleLength(4)
    );
}

#[test]
fn a_wide_string_must_be_utf16() {
    let mut payload = encoded(&Bounded {
        wide_text: "a".into(),
        ..Default::default()
    });
    let unit = payload.iter().position(|&byte| byte == b'a').unwrap();
    for invalid in [0xd800_u32, 0x1_0041] {
        payload[unit..unit + 4].copy_from_slice(&invalid.to_le_bytes());
        assert_eq!(refusal::<Bounded>(&payload), CdrErrorKind::InvalidText);
    }
}

#[test]
fn values_at_their_bounds_pass() {
    let full = Bounded {
        text: "abc".into(),
        wide_text: "😀".into(),
        numbers: vec![1, 2],
        letters: vec!["a".into(), "b".into()],
        initials: ["c".into(), "d".into()],
    };
    assert_eq!(Bounded::decode(&encoded(&full)), Ok(full));
}

#[test]
fn bounds_hold_when_encoding_and_when_decoding() {
    let empty = Bounded::default;
    let cases = [
        (
            Bounded {
                text: "éé".into(),
                ..empty()
            },
            "text",
            4,
            3,
        ),
        (
            Bounded {
                wide_text: "a😀".into(),
                ..empty()
            },
            "wide_text",
            3,
            2,
        ),
        (
            Bounded {
                numbers: vec![1, 2, 3],
                ..empty()
            },
            "numbers",
            3,
            2,
        ),
        (
            Bounded {
                letters: vec![String::new(); 3],
                ..empty()
            },
            "letters",
            3,
            2,
        ),
        (
            Bounded {
                letters: vec!["a".into(), "bc".into()],
                ..empty()
            },
            "letters[1]",
            2,
            1,
        ),
        (
            Bounded {
                initials: ["ab".into(), "c".into()],
                ..empty()
            },
            "initials[0]",
            2,
            1,
        ),
    ];
    for (message, field, length, bound) in cases {
        let expected = format!(
            "samples/msg/Bounded.{field}: the length {length} is above the bound of {bound}"
        );
        let mut payload = Vec::new();
        assert_eq!(
            message.encode(&mut payload).unwrap_err().to_string(),
            expected
        );
        assert_eq!(payload, b"", "half a message could be sent by mistake");

        let unchecked = cdr::serialize::<_, _, cdr::CdrLe>(&message, cdr::Infinite).unwrap();
        assert_eq!(
            Bounded::decode(&unchecked).unwrap_err().to_string(),
            expected
        );
    }
}

#[test]
fn a_nul_in_a_string_is_refused_with_the_path_to_it() {
    let row = Row {
        labels: vec!["a\0b".into()],
        ..Default::default()
    };
    let error = Table {
        rows: vec![Row::default(), row],
    }
    .encode(&mut Vec::new())
    .unwrap_err();
    assert_eq!(error.kind(), CdrErrorKind::InteriorNul);
    assert!(
        error
            .to_string()
            .starts_with("samples/msg/Table.rows[1].labels[0]: "),
        "{error}"
    );
}
