//! What the conformance suite cannot ask of every transport. Tests that need whole processes, a
//! router or TLS are in tests/interop/over_zenoh.

mod hiroz;

use std::sync::mpsc::channel;

use nuclear_ros_interfaces::RosService;
use nuclear_ros_interfaces::srv::std_srvs::{SetBool, Trigger};
use zenoh::Wait;

use super::attachment::Attachment;
use super::keys::NodeKeys;
use super::{Session, ZenohSettings};
use crate::transport::conformance::network::{LATCHED, Network, PATIENCE, text, wait_until};
use crate::transport::{Endpoint, Incident, Node};
use crate::{Qos, RosArgs, Transport};

fn isolated() -> (Network, ZenohSettings) {
    let settings = ZenohSettings::isolated();
    (
        Network::new(Transport::Zenoh(settings.clone()), "topic"),
        settings,
    )
}

fn node_with(settings: ZenohSettings) -> Box<dyn Node> {
    let name = RosArgs::default().node_name("other").unwrap();
    Transport::Zenoh(settings)
        .open(&name, None, &|| false)
        .unwrap()
}

fn data_key(endpoint: &Endpoint) -> String {
    let name = RosArgs::default().node_name("any").unwrap();
    NodeKeys::new(0, "", &name, None).data_key(endpoint)
}

/// A publisher that is not a ROS node, once it has a route to a subscription of the network's topic.
fn bare_publisher(session: &Session, network: &Network) -> zenoh::pubsub::Publisher<'static> {
    let key = data_key(&network.topic(Qos::default()));
    let publisher = session.declare_publisher(key).wait().unwrap();
    wait_until(|| publisher.matching_status().wait().unwrap().matching());
    publisher
}

#[test]
fn a_sample_without_a_valid_attachment_is_reported_and_dropped() {
    let (network, settings) = isolated();
    let reader = network.reader(&*network.node(), Qos::default());
    let session = Session::open(&settings, &[], &|| false).unwrap();
    let publisher = bare_publisher(&session, &network);
    publisher.put(text(b'a', 3)).wait().unwrap();
    publisher
        .put(text(b'b', 3))
        .attachment("junk")
        .wait()
        .unwrap();
    let attachment = Attachment::now(1, [7; 16]).to_bytes();
    publisher
        .put(text(b'c', 3))
        .attachment(attachment)
        .wait()
        .unwrap();

    assert_eq!(reader.next(), text(b'c', 3));
    for expected in ["no attachment", "not rmw_zenoh's"] {
        let incident = network.next_incident();
        assert!(matches!(incident, Incident::Refused(reason) if reason.contains(expected)));
    }
}

#[test]
fn a_gap_in_a_publishers_numbers_is_reported_as_lost() {
    let (network, settings) = isolated();
    let _reader = network.reader(&*network.node(), Qos::default());
    let session = Session::open(&settings, &[], &|| false).unwrap();
    let publisher = bare_publisher(&session, &network);
    for number in [5, 6, 10] {
        let attachment = Attachment::now(number, [7; 16]).to_bytes();
        publisher
            .put(text(b'a', 3))
            .attachment(attachment)
            .wait()
            .unwrap();
    }
    assert_eq!(network.next_incident(), Incident::Lost(3));
}

#[test]
fn a_sample_above_the_limit_is_reported_and_dropped() {
    let (network, settings) = isolated();
    let reader = network.reader(&*network.node(), Qos::default());
    let session = Session::open(&settings, &[], &|| false).unwrap();
    let key = bare_publisher(&session, &network).key_expr().clone();
    for (number, length) in [
        (1, Transport::MAX_MESSAGE_BYTES + 1),
        (2, Transport::MAX_MESSAGE_BYTES),
    ] {
        let put = session
            .put(&key, vec![0; length])
            .congestion_control(zenoh::qos::CongestionControl::Block);
        put.attachment(Attachment::now(number, [7; 16]).to_bytes())
            .wait()
            .unwrap();
    }
    assert_eq!(reader.next().len(), Transport::MAX_MESSAGE_BYTES);
    assert_eq!(
        network.next_incident(),
        Incident::Refused("it is larger than 64 MiB")
    );
}

#[test]
fn a_subscriber_that_is_not_a_ros_node_is_demand() {
    let (network, settings) = isolated();
    let writer = network.writer(&*network.node(), Qos::default());
    let session = Session::open(&settings, &[], &|| false).unwrap();
    let _subscriber = session.declare_subscriber("0/**").wait().unwrap();
    assert!(writer.next_demand());
}

#[test]
fn other_domains_and_other_isolated_networks_are_not_heard() {
    let (network, settings) = isolated();
    let strangers = [settings.clone().domain_id(1), ZenohSettings::isolated()];
    let _strangers = strangers.map(|settings| {
        let writer = network.writer(&*node_with(settings), LATCHED);
        writer.send(&text(b'x', 3));
        writer
    });
    let own = network.writer(&*network.node(), LATCHED);
    own.send(&text(b'a', 3));
    let reader = network.reader(&*network.node(), LATCHED);
    assert_eq!(reader.next(), text(b'a', 3));
    own.send(&text(b'b', 3));
    assert_eq!(reader.next(), text(b'b', 3));
}

#[test]
fn humble_nodes_hear_each_other_and_are_explained_to_later_ones() {
    let (network, settings) = isolated();
    let humble = || node_with(settings.clone().humble(true));
    let writer = network.writer(&*humble(), LATCHED);
    writer.send(&text(b'a', 3));
    assert_eq!(network.reader(&*humble(), LATCHED).next(), text(b'a', 3));

    let jazzy = network.reader(&*network.node(), LATCHED);
    for line in [network.next_mismatch(), network.next_mismatch()] {
        assert!(
            line.contains("TypeHashNotSupported") && line.contains("ROS_DISTRO=humble"),
            "{line}"
        );
    }
    assert!(jazzy.payloads.try_recv().is_err());
}

#[test]
fn a_server_of_another_type_is_reported_and_is_not_ready() {
    let (network, _) = isolated();
    let served = network
        .endpoint(Trigger::ROS_TYPE, Qos::default())
        .on_incident(|_| {});
    let _server = network.node().serve(&served, Box::new(|_, _| {})).unwrap();
    let wanted = network.endpoint(SetBool::ROS_TYPE, Qos::default());
    let client = network.node().client(&wanted).unwrap();
    assert_eq!(
        network.next_mismatch(),
        "type mismatch: our client is std_srvs/srv/SetBool, but the server of /node_1 is std_srvs/srv/Trigger"
    );
    assert!(!client.server_is_ready());
}

#[test]
fn a_reply_repeats_the_number_and_identifier_of_its_request() {
    let (network, settings) = isolated();
    let service = network.endpoint(Trigger::ROS_TYPE, Qos::default());
    let echo =
        Box::new(|request: &[u8], reply: crate::transport::Reply| reply.send(request).unwrap());
    let _server = network.node().serve(&service, echo).unwrap();
    let session = Session::open(&settings, &[], &|| false).unwrap();
    let querier = session.declare_querier(data_key(&service)).wait().unwrap();
    wait_until(|| querier.matching_status().wait().unwrap().matching());

    let (sender, replies) = channel();
    let attachment = Attachment::now(41, [7; 16]).to_bytes();
    let get = querier.get().payload("request").attachment(attachment);
    get.callback(move |reply| _ = sender.send(reply))
        .wait()
        .unwrap();
    let reply = replies
        .recv_timeout(PATIENCE)
        .unwrap()
        .into_result()
        .unwrap();
    let attachment = Attachment::received(reply.attachment(), &service).unwrap();
    assert_eq!((attachment.number, attachment.gid), (41, [7; 16]));

    querier.get().payload("no attachment").wait().unwrap();
    assert!(matches!(network.next_incident(), Incident::Refused(_)));
}
