//! What encoding and decoding allocate, measured by a counting allocator.

use allocation_counter::measure;
use nuclear_ros::interfaces::{CdrErrorKind, RosMessage};
use nuclear_ros::msg::sensor_msgs::Image;
use nuclear_ros::msg::std_msgs;
use nuclear_ros_interfaces_conformance::msg::{Film, Frame, Shelf};

/// Room for an error and its path.
const ERROR_BYTES: u64 = 256;
const MEGABYTE: usize = 1 << 20;

/// A payload that starts with `words`, and is filled to `bytes` with zeros.
fn payload(words: &[u32], bytes: usize) -> Vec<u8> {
    let mut payload = vec![0, 1, 0, 0];
    payload.extend(words.iter().flat_map(|word| word.to_le_bytes()));
    payload.resize(bytes, 0);
    payload
}

/// Why the payload is refused, and all that was allocated on the way.
fn refusal<M: RosMessage>(payload: &[u8]) -> (CdrErrorKind, u64) {
    let mut kind = None;
    let allocated =
        measure(|| kind = M::decode(payload).err().map(|error| error.kind())).bytes_total;
    (kind.expect("the payload is faulty"), allocated)
}

#[test]
fn a_lying_length_allocates_only_the_error() {
    for lie in [u32::MAX, 1 << 31, 1 << 29, MEGABYTE as u32] {
        let refusals = [
            refusal::<std_msgs::String>(&payload(&[lie], MEGABYTE)),
            refusal::<std_msgs::Float64MultiArray>(&payload(&[0, 0, lie], MEGABYTE)),
            refusal::<Shelf>(&payload(&[lie], MEGABYTE)),
        ];
        for (kind, allocated) in refusals {
            assert_eq!(kind, CdrErrorKind::ImpossibleLength(lie));
            assert!(allocated <= ERROR_BYTES, "{allocated}");
        }
    }
}

#[test]
fn room_for_large_elements_is_not_reserved_on_a_short_payloads_word() {
    for (_, allocated) in [
        refusal::<Film>(&payload(&[1], MEGABYTE)),
        refusal::<Frame>(&payload(&[], MEGABYTE)),
    ] {
        assert!(allocated <= ERROR_BYTES, "{allocated}");
    }
}

#[test]
fn nested_sequences_cannot_each_claim_the_whole_payload() {
    // Any one of these lengths would fit. An empty book or table is 4 bytes, and a `Vec` in memory.
    let most = MEGABYTE as u32 / 4 - 8;
    let (kind, allocated) =
        refusal::<Shelf>(&payload(&[most, most, most / 3, 0, 0, most], MEGABYTE));
    assert_eq!(kind, CdrErrorKind::ImpossibleLength(most));
    assert!(allocated <= 8 * MEGABYTE as u64, "{allocated}");
}

#[test]
fn the_densest_honest_payload_decodes_within_eight_times_its_size() {
    let books = (MEGABYTE - 8) / 4;
    let payload = payload(&[books as u32], MEGABYTE);
    let allocated =
        measure(|| assert_eq!(Shelf::decode(&payload).unwrap().books.len(), books)).bytes_total;
    assert!(allocated <= 8 * MEGABYTE as u64, "{allocated}");
}

#[test]
fn an_image_encodes_into_a_used_buffer_with_no_allocation_and_decodes_with_one() {
    let image = Image {
        data: vec![7; MEGABYTE],
        ..Default::default()
    };
    let mut payload = Vec::new();
    image.encode(&mut payload).unwrap();
    assert_eq!(
        measure(|| image.encode(&mut payload).unwrap()).count_total,
        0
    );
    assert_eq!(
        measure(|| drop(Image::decode(&payload).unwrap())).count_total,
        1
    );
}
