//! Publishers and subscriptions.

use std::thread;
use std::time::Duration;

use super::network::{LATCHED, Network, text};
use crate::{Qos, Transport};

for_each_transport![
    messages_arrive_whole_and_in_order,
    demand_follows_the_subscriptions,
    a_node_does_not_hear_itself,
    a_nodes_own_subscription_is_not_demand,
    a_late_subscription_gets_the_last_latched_messages,
    a_reliable_subscription_hears_a_best_effort_publisher_only_over_zenoh,
    a_payload_is_carried_without_being_checked,
    every_policy_connects_to_itself,
    an_expired_message_is_not_latched,
    a_message_above_the_limit_is_not_sent,
];

fn messages_arrive_whole_and_in_order(network: &Network) {
    let (a, b) = (network.node(), network.node());
    let (writer, reader) = (network.writer(&*a, LATCHED), network.reader(&*b, LATCHED));
    let messages = [text(b'a', 3), text(b'b', 4_000_003), text(b'c', 7)];
    messages.iter().for_each(|message| writer.send(message));
    for message in messages {
        assert!(reader.next() == message);
    }
}

fn demand_follows_the_subscriptions(network: &Network) {
    let (a, b) = (network.node(), network.node());
    let writer = network.writer(&*a, Qos::default());
    for _ in 0..2 {
        assert!(writer.demand.try_recv().is_err());
        let reader = network.reader(&*b, Qos::default());
        assert!(writer.next_demand());
        drop(reader);
        assert!(!writer.next_demand());
    }
}

fn a_node_does_not_hear_itself(network: &Network) {
    let (a, b) = (network.node(), network.node());
    let (own_writer, own_reader) = (network.writer(&*a, LATCHED), network.reader(&*a, LATCHED));
    let (other_writer, other_reader) = (network.writer(&*b, LATCHED), network.reader(&*b, LATCHED));
    own_writer.send(&text(b'a', 3));
    assert_eq!(other_reader.next(), text(b'a', 3));
    other_writer.send(&text(b'b', 3));
    assert_eq!(own_reader.next(), text(b'b', 3));
}

fn a_nodes_own_subscription_is_not_demand(network: &Network) {
    let (a, b) = (network.node(), network.node());
    let _own_reader = network.reader(&*a, Qos::default());
    let writer = network.writer(&*a, Qos::default());
    let other_reader = network.reader(&*b, Qos::default());
    assert!(writer.next_demand());
    drop(other_reader);
    assert!(!writer.next_demand());
}

fn a_late_subscription_gets_the_last_latched_messages(network: &Network) {
    let (a, b) = (network.node(), network.node());
    let writer = network.writer(&*a, Qos::reliable(2).latched());
    for letter in *b"abc" {
        writer.send(&text(letter, 3));
    }
    let reader = network.reader(&*b, LATCHED);
    assert_eq!(reader.next(), text(b'b', 3));
    assert_eq!(reader.next(), text(b'c', 3));
}

fn a_reliable_subscription_hears_a_best_effort_publisher_only_over_zenoh(network: &Network) {
    let (a, b) = (network.node(), network.node());
    let strict = network.reader(&*b, Qos::reliable(10));
    let lenient = network.reader(&*b, Qos::best_effort(10));
    let (lossy, sure) = (text(b'a', 3), text(b'b', 3));

    let writer = network.writer(&*a, Qos::best_effort(10));
    assert_eq!(writer.repeat_until_heard(&lossy, &lenient), lossy);
    if network.transport.to_string() == "zenoh" {
        // rmw_zenoh's nodes connect whatever their QoS, so ours do too.
        assert_eq!(writer.repeat_until_heard(&lossy, &strict), lossy);
        return;
    }
    let writer = network.writer(&*a, Qos::reliable(10));
    assert_eq!(writer.repeat_until_heard(&sure, &strict), sure);
}

fn a_payload_is_carried_without_being_checked(network: &Network) {
    let (a, b) = (network.node(), network.node());
    let (writer, reader) = (network.writer(&*a, LATCHED), network.reader(&*b, LATCHED));
    let lying_length = [0, 1, 0, 0, 0xff, 0xff, 0xff, 0x7f];
    writer.send(&lying_length);
    assert_eq!(reader.next(), lying_length);
}

fn every_policy_connects_to_itself(network: &Network) {
    let (a, b, minute) = (network.node(), network.node(), Duration::from_secs(60));
    let qos = LATCHED
        .keep_all()
        .deadline(minute)
        .lifespan(minute)
        .lease(minute)
        .manual_liveliness();
    let (writer, reader) = (network.writer(&*a, qos), network.reader(&*b, qos));
    writer.send(&text(b'a', 3));
    assert_eq!(reader.next(), text(b'a', 3));
    assert!(writer.next_demand());
    assert_eq!(network.incidents.try_recv().ok(), None);
}

fn an_expired_message_is_not_latched(network: &Network) {
    let (a, b, lifespan) = (network.node(), network.node(), Duration::from_millis(200));
    let writer = network.writer(&*a, LATCHED.lifespan(lifespan));
    writer.send(&text(b'a', 3));
    // Middlewares have no virtual clock.
    thread::sleep(2 * lifespan);
    let reader = network.reader(&*b, LATCHED);
    assert_eq!(
        writer.repeat_until_heard(&text(b'b', 3), &reader),
        text(b'b', 3)
    );
}

fn a_message_above_the_limit_is_not_sent(network: &Network) {
    let node = network.node();
    let writer = network.writer(&*node, Qos::default());
    let refusal = writer
        .publisher
        .publish(&vec![0; Transport::MAX_MESSAGE_BYTES + 1]);
    let name = &network.name;
    assert_eq!(
        refusal.unwrap_err().to_string(),
        format!("cannot send 67108865 bytes on {name}: the largest message is 67108864 bytes")
    );
}

/// On the memory bus a slow reader slows the writer instead, and Zenoh's buffers are counted in
/// bytes, so tests/interop/over_zenoh stalls a whole process.
#[test]
#[cfg(feature = "ros")]
fn rcl_keeps_only_the_depth_for_a_stalled_reader_and_reports_the_rest_as_lost() {
    use std::sync::mpsc::sync_channel;

    use super::network::PATIENCE;
    use crate::transport::Incident;

    let network = Network::new(Transport::Ros, "stalled");
    let (a, b, qos) = (network.node(), network.node(), Qos::reliable(2).latched());
    let writer = network.writer(&*a, qos);
    // The reader's thread waits in its callback until the test takes the payload.
    let (sender, payloads) = sync_channel(0);
    let stall = Box::new(move |payload: Vec<u8>| _ = sender.send(payload[8]));
    let _subscription = b.subscribe(&network.topic(qos), stall).unwrap();
    writer.send(&text(0, 3));
    assert_eq!(payloads.recv_timeout(PATIENCE), Ok(0));

    (1..=20).for_each(|number| writer.send(&text(number, 1_000_003)));
    let mut heard = 1;
    while payloads.recv_timeout(PATIENCE).unwrap() != 20 {
        heard += 1;
    }
    let lost = network.incidents.try_iter().map(|incident| match incident {
        Incident::Lost(count) => count,
        other => panic!("{other:?}"),
    });
    assert_eq!(heard + lost.sum::<u64>(), 20);
    // One in the callback, and a queue of two at each end.
    assert!(heard <= 5, "{heard}");
}
