//! Broadcast and multicast. Nothing leaves loopback.

use crate::rig::{NOTHING, Rig, Witness};
use nuclear_ros::DropReason;
use nuclear_ros::io::{Datagram, IoWords, Udp, UdpSender};

/// Sends the address as the payload. Bound to loopback, the sender can reach no other interface.
fn send(host: &str, port: u16) {
    let sender = UdpSender::bind("127.0.0.1:0").unwrap();
    sender.send_bytes(host.as_bytes(), (host, port)).unwrap();
}

const BROADCAST: &str = "127.255.255.255";

#[test]
fn every_broadcast_listener_gets_broadcasts_and_no_unicast() {
    let mut rig = Rig::new();
    let port = rig
        .listen(Udp::broadcast(0).interface("lo"))
        .address()
        .port();
    send("127.0.0.1", port);
    assert_eq!(rig.events(), NOTHING);
    assert!(matches!(rig.drops()[..], [(DropReason::Refused(_), 1)]));

    rig.listen(Udp::broadcast(port).interface("127.0.0.1"));
    send(BROADCAST, port);
    assert_eq!(rig.events(), [BROADCAST; 2]);
}

#[test]
fn one_port_takes_unicast_and_broadcast() {
    let mut rig = Rig::new();
    let udp = Udp::unicast("0.0.0.0:0").and_broadcast().interface("lo");
    let port = rig.listen(udp).address().port();
    send("127.0.0.1", port);
    send(BROADCAST, port);
    assert_eq!(rig.events(), ["127.0.0.1", BROADCAST]);
}

#[test]
fn a_multicast_listener_gets_only_its_own_group() {
    let mut rig = Rig::new();
    let unicast = rig.listen(Udp::unicast("0.0.0.0:0").shared().interface("lo"));
    let port = unicast.address().port();
    for group in ["239.1.2.3", "239.1.2.3", "239.1.2.4"] {
        rig.listen(Udp::multicast((group, port)).interface("lo"));
    }
    for (host, listeners) in [("239.1.2.3", 2), ("239.1.2.4", 1), ("127.0.0.1", 1)] {
        send(host, port);
        assert_eq!(rig.events(), vec![host; listeners]);
    }
}

#[test]
fn a_multicast_is_answered_from_this_machines_own_address() {
    let mut rig = Rig::new();
    let answer = |_: &Witness, datagram: Datagram| datagram.reply_bytes(b"here");
    let udp = Udp::multicast("239.1.2.5:0").interface("lo");
    let group = rig.bind(|it| it.on(answer).udp(udp).listener()).unwrap();
    let asker = rig.listen(Udp::unicast("127.0.0.1:0"));
    let socket = socket2::Socket::from(asker.socket().unwrap());
    socket.set_multicast_if_v4(&[127, 0, 0, 1].into()).unwrap();
    let sender = UdpSender::from_socket(socket).unwrap();
    sender.send_bytes(b"who", group.address()).unwrap();
    assert_eq!(rig.events(), ["here"]);
}

#[test]
fn settings_that_could_never_deliver_are_refused() {
    let rig = Rig::new();
    for (udp, cause) in [
        (Udp::multicast("127.0.0.1:0"), "not a multicast group"),
        (Udp::multicast("[ff02::1234]:0"), "needs an `interface`"),
        (Udp::unicast("239.1.2.3:0"), "use `Udp::multicast`"),
        (
            Udp::unicast("[::1]:0").and_broadcast(),
            "reach only 0.0.0.0",
        ),
        (
            Udp::broadcast(0).interface("nowhere0"),
            "no interface nowhere0",
        ),
    ] {
        let refusal = rig.refusal(|it| drop(it.on(Witness::hear).udp(udp)));
        assert!(refusal.contains(cause), "{refusal}");
    }
}
