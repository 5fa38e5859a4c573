use crate::rig::{NOTHING, Note, Rig, Witness, udp_peer};
use nuclear_ros::io::{Datagram, IoWords, Udp, UdpSender};
use nuclear_ros::{Codec, DropReason, Message, Trigger};
use std::io::ErrorKind;
use std::net::SocketAddr;

#[derive(Debug, Message)]
#[message(codec = SCORE)]
struct Score(u8);

const SCORE: Codec<Score> = Codec::new(
    |score, bytes| {
        bytes.push(score.0);
        (score.0 < 100).then_some(()).ok_or("too high".into())
    },
    |bytes| Ok(Score(u8::from_le_bytes(bytes.try_into()?))),
);

#[test]
fn empty_and_largest_datagrams_arrive_over_either_ip_version() {
    for address in ["127.0.0.1:0", "[::1]:0"] {
        let mut rig = Rig::new();
        let to = rig.listen(Udp::unicast(address)).address();
        let texts = ["", "a", "", &"x".repeat(65_507)];
        for text in texts {
            UdpSender::new().send_bytes(text.as_bytes(), to).unwrap();
        }
        assert_eq!(rig.events(), texts);
    }
}

#[test]
fn a_message_is_decoded_and_answered_from_the_address_that_was_asked() {
    let mut rig = Rig::new();
    let answer = |witness: &Witness, datagram: Datagram| {
        witness.saw(format_args!("{} {}", datagram.remote(), datagram.local()));
        datagram.reply(&Score(datagram.decode::<Score>()?.0 + 1))
    };
    let udp = Udp::unicast("0.0.0.0:0").interface("lo");
    let listener = rig.bind(|it| it.on(answer).udp(udp).listener()).unwrap();
    let asked = SocketAddr::from(([127, 0, 0, 2], listener.address().port()));
    let peer = udp_peer();
    peer.send_to(&[4], asked).unwrap();
    assert_eq!(
        rig.events(),
        [format!("{} {asked}", peer.local_addr().unwrap())]
    );
    let mut reply = [0];
    assert_eq!(peer.recv_from(&mut reply).unwrap(), (1, asked));
    assert_eq!(reply, [5]);
}

#[test]
fn a_reply_goes_over_ipv6() {
    let mut rig = Rig::new();
    let answer = |_: &Witness, datagram: Datagram| datagram.reply_bytes(b"pong");
    let server = rig.bind(|it| it.on(answer).udp(Udp::unicast("[::1]:0")).listener());
    let client = rig.listen(Udp::unicast("[::1]:0"));
    let sender = UdpSender::from_socket(client.socket().unwrap()).unwrap();
    sender
        .send_bytes(b"ping", server.unwrap().address())
        .unwrap();
    assert_eq!(rig.events(), ["pong"]);
}

#[test]
fn a_payload_that_does_not_decode_names_its_sender() {
    let address = "127.0.0.1:5000".parse().unwrap();
    let error = Datagram::new([1, 2], address, address)
        .decode::<Score>()
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidData);
    assert!(error.to_string().contains("Score from 127.0.0.1:5000"));
}

#[test]
fn the_last_datagram_is_remembered_and_one_of_the_wrong_kind_changes_nothing() {
    let mut rig = Rig::new();
    let react = |witness: &Witness, note: Trigger<Note>, datagram: Datagram| {
        let text = String::from_utf8_lossy(datagram.payload());
        witness.saw(format_args!("{} {text} {}", note.0, datagram.is_fresh()));
    };
    let udp = Udp::unicast("0.0.0.0:0").interface("lo");
    let listener = rig.bind(|it| it.on(react).udp(udp).listener());
    let port = listener.unwrap().address().port();
    let send = |text: &[u8], host: &str| UdpSender::new().send_bytes(text, (host, port)).unwrap();

    send(b"a", "127.0.0.1");
    assert_eq!(rig.events(), NOTHING);
    rig.notes.send(Note(1));
    assert_eq!(rig.events(), ["1 a false"]);
    send(b"wrong", "127.255.255.255");
    assert_eq!(rig.events(), NOTHING);
    rig.notes.send(Note(2));
    assert_eq!(rig.events(), ["2 a false"]);
    send(b"b", "127.0.0.1");
    assert_eq!(rig.events(), ["2 b true"]);
}

#[test]
fn a_flood_is_bounded_and_what_is_lost_is_counted() {
    const SENT: u64 = 500;
    let mut rig = Rig::new();
    let listener = rig.listen(Udp::unicast("127.0.0.1:0"));
    let socket = socket2::Socket::from(listener.socket().unwrap());
    socket.set_recv_buffer_size(16_384).unwrap();
    let peer = udp_peer();
    for _ in 0..SENT {
        peer.send_to(&[b'x'; 1000], listener.address()).unwrap();
    }
    let handled = rig.events().len() as u64;
    assert!((1..50).contains(&handled), "{handled}");

    peer.send_to(b"calm", listener.address()).unwrap();
    assert_eq!(rig.events(), ["calm"]);
    assert_eq!(
        rig.drops(),
        [(DropReason::Refused("socket buffer full"), SENT - handled)]
    );
}

#[test]
fn a_unicast_port_is_taken_unless_both_share_it() {
    let rig = Rig::new();
    let address = rig.listen(Udp::unicast("127.0.0.1:0").shared()).address();
    assert_eq!(
        rig.listen(Udp::unicast(address).shared()).address(),
        address
    );
    let refusal = rig.refusal(|it| drop(it.on(Witness::hear).udp(Udp::unicast(address))));
    let expected = format!("Witness::hear: cannot listen for UDP on {address}: Address");
    assert!(refusal.starts_with(&expected), "{refusal}");
}

#[test]
fn a_reaction_sends_from_a_chosen_address_or_through_its_parameter() {
    let mut rig = Rig::new();
    let peer = udp_peer();
    let to = peer.local_addr().unwrap();
    let tell = move |_: &Witness, udp: UdpSender| udp.send(&Score(1), to);
    rig.bind(|it| drop(it.on(tell).startup()));
    assert_eq!(rig.events(), NOTHING);
    UdpSender::bind("127.0.0.3:0")
        .unwrap()
        .send(&Score(2), to)
        .unwrap();

    for (score, from) in [(1, "127.0.0.1"), (2, "127.0.0.3")] {
        let mut bytes = [0];
        assert_eq!(peer.recv_from(&mut bytes).unwrap().1.ip().to_string(), from);
        assert_eq!(bytes, [score]);
    }
}

#[test]
fn errors_of_sending_reach_the_caller() {
    let peer = udp_peer();
    let (to, sender) = (peer.local_addr().unwrap(), UdpSender::new());
    let too_long = sender.send_bytes(&[0; 65_508], to).unwrap_err().to_string();
    assert!(too_long.starts_with(&format!("cannot send a datagram to {to}: Message too")));
    let unencodable = sender.send(&Score(100), to).unwrap_err().to_string();
    assert!(unencodable.ends_with("Score: too high"), "{unencodable}");
    let no_port = sender.send_bytes(b"", "127.0.0.1").unwrap_err();
    assert_eq!(no_port.kind(), ErrorKind::InvalidInput);
    assert_eq!(
        UdpSender::bind(to).unwrap_err().kind(),
        ErrorKind::AddrInUse
    );
    assert!(
        UdpSender::bind("[::1]:0")
            .unwrap()
            .send_bytes(b"", to)
            .is_err()
    );
}
