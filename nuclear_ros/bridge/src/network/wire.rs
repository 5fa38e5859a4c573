//! A message on the network: the name of its type, and its bytes as MessagePack.

use serde::Serialize;

use super::{NetworkNode, SendError};
use crate::msgpack;
pub(super) use crate::msgpack::decode;

/// The name under which a type travels: its own, without crates and modules, so that different
/// programs agree on it.
pub(super) fn kind_of<T>() -> String {
    nuclear_ros_core::extend::short_type_name(std::any::type_name::<T>())
}

pub(super) fn encode<T: Serialize>(message: &T) -> Result<Vec<u8>, SendError> {
    let mut bytes = Vec::with_capacity(128);
    msgpack::encode(message, &mut bytes).map_err(|cause| SendError::Encoding {
        message: kind_of::<T>(),
        cause,
    })?;
    if bytes.len() > NetworkNode::MAX_MESSAGE_BYTES {
        let (message, bytes) = (kind_of::<T>(), bytes.len());
        return Err(SendError::TooLarge { message, bytes });
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use serde::Deserialize;

    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Chain {
        End,
        Link(Box<Chain>),
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Reading {
        Number(f64),
        Text(String),
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Report {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        note: Option<String>,
        #[serde(flatten)]
        readings: BTreeMap<String, Reading>,
    }

    #[test]
    fn a_type_travels_under_its_name_without_paths() {
        assert_eq!(kind_of::<Vec<(Chain, [u8; 3])>>(), "Vec<(Chain, [u8; 3])>");
    }

    #[test]
    fn a_struct_travels_as_it_did_in_the_first_release() {
        #[derive(Serialize)]
        struct Ball {
            x: u8,
            seen: Chain,
        }
        let (x, seen) = (7, Chain::End);
        let expected = b"\x82\xa1x\x07\xa4seen\xa3End";
        assert_eq!(encode(&Ball { x, seen }).unwrap(), expected);
    }

    #[test]
    fn types_that_need_a_self_describing_format_come_back_the_same() {
        let readings = [
            ("a", Reading::Number(0.5)),
            ("b", Reading::Text("x".into())),
        ];
        let readings = readings
            .map(|(name, reading)| (name.to_owned(), reading))
            .into();
        let report = Report {
            note: None,
            readings,
        };
        assert_eq!(decode(&encode(&report).unwrap()), Ok(report));
    }

    #[test]
    fn nesting_is_limited_on_both_sides() {
        let chain = |links| (0..links).fold(Chain::End, |rest, _| Chain::Link(Box::new(rest)));
        assert_eq!(decode(&encode(&chain(64)).unwrap()), Ok(chain(64)));
        assert!(encode(&chain(65)).is_err());
        let endless = b"\x81\xa4Link".repeat(500_000);
        assert_eq!(
            decode::<Chain>(&endless),
            Err("depth limit exceeded".into())
        );
    }

    #[test]
    fn a_lying_length_and_trailing_bytes_are_refused() {
        for bytes in [
            &b"\xdd\xff\xff\xff\xff"[..],
            b"\xc6\xff\xff\xff\xff",
            b"\x90\x00",
            b"",
        ] {
            assert!(decode::<Vec<u64>>(bytes).is_err(), "{bytes:?}");
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), ..Config::default() })]

        #[test]
        fn a_message_that_is_cut_short_is_refused(lines: Vec<String>, cut: prop::sample::Index) {
            let bytes = encode(&lines).unwrap();
            prop_assert!(decode::<Vec<String>>(&bytes[..cut.index(bytes.len())]).is_err());
            prop_assert_eq!(decode(&bytes), Ok(lines));
        }
    }
}
