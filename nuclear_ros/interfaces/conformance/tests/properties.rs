//! Random messages, checked against the `cdr` crate, which shares no code with our encoder.

use nuclear_ros::interfaces::RosMessage;
use nuclear_ros_interfaces_conformance::msg::{Everything, Nothing, Row};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

fn text() -> impl Strategy<Value = String> {
    vec(proptest::char::range('\u{1}', char::MAX), 0..6).prop_map(String::from_iter)
}

prop_compose! {
    fn row()(tag: u8, values in vec(any::<f64>(), 0..3), labels in vec(text(), 0..3)) -> Row {
        Row { tag, values, labels }
    }
}

prop_compose! {
    fn everything()(
        (flag, wide_number, tiny, small, after_longs, triple) in any::<(bool, f64, i8, i16, u8, [f32; 3])>(),
        (text, wide_text, texts) in (text(), text(), [text(), text()]),
        longs in vec(any::<u64>(), 0..3),
        bytes in vec(any::<u8>(), 0..9),
        long_array in any::<[i16; 40]>(),
        flags in vec(any::<bool>(), 0..5),
        rows in vec(row(), 0..3),
    ) -> Everything {
        let (wide_text, nothing) = (wide_text.into(), Nothing {});
        Everything {
            flag, wide_number, tiny, small, text, longs, after_longs, triple, bytes, long_array, flags,
            wide_text, nothing, texts, rows,
        }
    }
}

fn encoded(message: &Everything) -> Vec<u8> {
    let mut payload = Vec::new();
    message.encode(&mut payload).unwrap();
    payload
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(2016),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn we_write_the_bytes_that_the_cdr_crate_writes(message in everything()) {
        let theirs = cdr::serialize::<_, _, cdr::CdrLe>(&message, cdr::Infinite).unwrap();
        prop_assert_eq!(encoded(&message), theirs);
    }

    #[test]
    fn the_cdr_crate_reads_what_we_write(message in everything()) {
        prop_assert_eq!(cdr::deserialize::<Everything>(&encoded(&message)).unwrap(), message);
    }

    #[test]
    fn we_read_big_endian(message in everything()) {
        let payload = cdr::serialize::<_, _, cdr::CdrBe>(&message, cdr::Infinite).unwrap();
        prop_assert_eq!(Everything::decode(&payload), Ok(message));
    }

    #[test]
    fn a_payload_decodes_wherever_it_lies_in_memory(message in everything(), offset in 0..8_usize) {
        let shifted = [vec![0; offset], encoded(&message)].concat();
        prop_assert_eq!(Everything::decode(&shifted[offset..]), Ok(message));
    }

    #[test]
    fn every_truncation_is_an_error(message in everything()) {
        let payload = encoded(&message);
        for length in 0..payload.len() {
            prop_assert!(Everything::decode(&payload[..length]).is_err(), "cut to {length}");
        }
    }

    #[test]
    fn damage_causes_no_panic_and_no_large_allocation(message in everything(), damage in vec(any::<(Index, u8)>(), 1..20)) {
        let mut payload = encoded(&message);
        for (index, byte) in damage {
            *index.get_mut(&mut payload) = byte;
            let peak = allocation_counter::measure(|| drop(Everything::decode(&payload))).bytes_max;
            prop_assert!(peak <= 8 * payload.len() as u64, "{peak} bytes for a payload of {}", payload.len());
        }
    }
}
