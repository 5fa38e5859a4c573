//! The size of the pieces in which a stream of bytes arrives, and then the stream.

use darwin_bus::packet::{self, Reader, instruction};

/// The pieces make no difference, and each packet is a part of the stream, after the one before.
pub(crate) fn run(input: &[u8]) -> bool {
    let Some((&piece, mut stream)) = input.split_first() else {
        return false;
    };
    let packets = read(stream.chunks(usize::from(piece) + 1));
    assert_eq!(packets, read([stream]));
    for packet in &packets {
        let start = stream.windows(packet.len()).position(|it| it == packet);
        stream = &stream[start.expect("it is in the stream") + packet.len()..];
    }
    !packets.is_empty()
}

/// Each packet, encoded again.
fn read<'a>(pieces: impl IntoIterator<Item = &'a [u8]>) -> Vec<Vec<u8>> {
    let (mut reader, mut packets) = (Reader::default(), Vec::new());
    for piece in pieces {
        reader.push(piece);
        while let Some(it) = reader.next_packet(|id, _| id != 0) {
            let parameters = it.parameters.iter().copied();
            packet::encode(packets.push_mut(Vec::new()), it.id, it.code, parameters);
        }
    }
    packets
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let mut input = vec![2];
    packet::encode(&mut input, 1, instruction::PING, []);
    packet::encode(&mut input, 200, instruction::WRITE, [30, 0xFF, 0xFF]);
    vec![input]
}
