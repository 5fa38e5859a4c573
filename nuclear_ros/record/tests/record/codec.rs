use nuclear_ros::{Message, record};
use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Message, Serialize, Deserialize)]
#[message(codec = record::msgpack().version(2))]
struct Path {
    points: Vec<f64>,
}

#[test]
fn a_serde_type_is_appended_as_messagepack_with_its_field_names() {
    let (codec, path) = (Path::CODEC.unwrap(), Path { points: vec![] });
    let mut bytes = b"kept".to_vec();
    codec.encode(&path, &mut bytes).unwrap();
    assert_eq!(bytes, b"kept\x81\xa6points\x90");
    assert_eq!(codec.decode(&bytes[4..]).unwrap(), path);
    let layout = codec.layout();
    assert_eq!((layout.encoding, layout.version), ("msgpack", 2));
}

#[test]
fn a_lying_length_and_endless_nesting_are_refused() {
    let codec = Path::CODEC.unwrap();
    assert!(codec.decode(b"\x81\xa6points\xdd\xff\xff\xff\xff").is_err());
    assert!(codec.decode(&b"\x91".repeat(500_000)).is_err());
}
