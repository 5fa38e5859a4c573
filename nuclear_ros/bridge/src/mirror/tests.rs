//! Mirrors against a peer that stalls, floods, sends rubbish or does not fit.

use std::sync::Arc;
use std::sync::mpsc::channel;
use std::time::Duration;
use std::{io, thread};

use nuclear_ros_core::{Builder, Message, PowerPlant, Priority, Probe, Reactions, Reactor};
use nuclear_ros_core::{Trigger, With};
use nuclear_ros_interfaces::RosMessage;
use nuclear_ros_interfaces::msg::std_msgs::{Int32, String as Text};
use parking_lot::Mutex;

use crate::transport::{Endpoint, Incident, Node, Publisher};
use crate::{Bridge, Direction, MemoryBus, Qos, RosArgs, Topic, TopicCounters, Transport};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

const TEN_MEGABYTES: usize = 10_000_000;

struct Tick;

impl Message for Tick {}

struct Length(usize);

impl Message for Length {}

/// Ticks at 100 Hz.
struct Metronome;

impl Reactor for Metronome {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(|_: &Self| Tick)
            .every(Duration::from_millis(10));
    }
}

/// A bridge, and another node on its bus.
fn bridge_and_peer() -> (Bridge, Box<dyn Node>) {
    let transport = Transport::Memory(MemoryBus::new());
    let name = RosArgs::default().node_name("peer").unwrap();
    let peer = transport.open(&name, None, &|| false).unwrap();
    (Bridge::new("node").transport(transport), peer)
}

fn text_topic(qos: Qos) -> Endpoint {
    Endpoint::new("/text", Text::ROS_TYPE, qos)
}

fn publisher(peer: &dyn Node, qos: Qos) -> Box<dyn Publisher> {
    peer.advertise(&text_topic(qos), Box::new(drop)).unwrap()
}

fn text(length: usize) -> Text {
    let data = "x".repeat(length);
    Text { data }
}

fn payload(length: usize) -> Vec<u8> {
    let mut payload = Vec::new();
    text(length).encode(&mut payload).unwrap();
    payload
}

fn length_of(text: Text) -> Length {
    Length(text.data.len())
}

/// The warnings that this thread logs during `run`.
fn warnings(run: impl FnOnce()) -> Vec<String> {
    struct Log(Arc<Mutex<Vec<String>>>);

    impl io::Write for Log {
        fn write(&mut self, line: &[u8]) -> io::Result<usize> {
            self.0.lock().push(String::from_utf8_lossy(line).into());
            Ok(line.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    // With a lone subscriber, tracing lets another test's thread silence a call site for good.
    let _second = tracing::Dispatch::new(tracing::subscriber::NoSubscriber::new());
    let lines = Arc::new(Mutex::new(Vec::new()));
    let log = lines.clone();
    let format = tracing_subscriber::fmt().with_max_level(tracing::Level::WARN);
    tracing::subscriber::with_default(format.with_writer(move || Log(log.clone())).finish(), run);
    std::mem::take(&mut *lines.lock())
}

#[test]
fn a_mismatch_is_logged_once_with_both_sides_and_is_counted() {
    let (bridge, peer) = bridge_and_peer();
    let bridge = bridge.import_with("text", length_of);
    let counters = bridge.counters();
    let lines = warnings(|| {
        let _plant = PowerPlant::builder().install(bridge).stepped().unwrap();
        let other_type = Endpoint::new("/text", Int32::ROS_TYPE, Qos::default());
        for _ in 0..3 {
            publisher(&*peer, Qos::best_effort(1));
            peer.advertise(&other_type, Box::new(drop)).unwrap();
        }
    });
    let ours = Vec::from_iter(
        lines
            .iter()
            .filter(|line| line.contains("our subscription")),
    );
    assert_eq!(
        (ours.len(), counters.read()[0].mismatches),
        (2, 2),
        "{lines:?}"
    );
    for (line, words) in ours.iter().zip([
        ["/text", "reliable", "/peer is best effort"],
        [
            "/text",
            "std_msgs/msg/String",
            "/peer is std_msgs/msg/Int32",
        ],
    ]) {
        assert!(words.iter().all(|word| line.contains(word)), "{line}");
    }
}

#[test]
fn the_transports_losses_and_refusals_are_counted() {
    let counters = TopicCounters::new();
    let count = counters
        .add(Direction::Import, "/text")
        .counter_of_incidents();
    [
        Incident::Lost(3),
        Incident::Refused("no attachment"),
        Incident::Lost(4),
    ]
    .iter()
    .for_each(count);
    assert_eq!(
        counters.read()[0].to_string(),
        "import /text: 1 in all, 0 dropped, 1 malformed, 0 failed, and 7 lost on the way"
    );
}

#[test]
fn broken_cdr_is_counted_and_does_not_hide_the_last_good_co_message() {
    struct Reader(Arc<Mutex<Vec<usize>>>);

    impl Reactor for Reader {
        fn install(&mut self, reactions: &mut Reactions<Self>) {
            reactions.on(|this: &Self, _: Trigger<Tick>, length: With<Length>| {
                this.0.lock().push(length.0);
            });
        }
    }

    let ((bridge, peer), read) = (bridge_and_peer(), Arc::default());
    let bridge = bridge.import_with("text", length_of);
    let counters = bridge.counters();
    let builder = PowerPlant::builder().stop_on_failure().install(Metronome);
    let mut plant = builder
        .install(bridge)
        .install(Reader(Arc::clone(&read)))
        .stepped()
        .unwrap();
    let publisher = publisher(&*peer, Qos::default());
    for payload in [&payload(1)[..], &payload(2), &payload(3)[..9], &[]] {
        publisher.publish(payload).unwrap();
    }
    plant.advance(Duration::from_millis(20));
    plant.shutdown().unwrap();
    let counts = &counters.read()[0];
    assert_eq!(*read.lock(), [2, 2]);
    assert_eq!((counts.total, counts.malformed, counts.failed), (4, 2, 0));
}

#[test]
fn a_flood_delays_no_local_reaction_and_its_losses_are_counted() {
    let ((bridge, peer), ticks) = (bridge_and_peer(), Probe::<Tick>::new());
    let bridge = bridge.import_with("text", length_of);
    let (counters, builder) = (bridge.counters(), PowerPlant::builder());
    let local = builder.emitter();
    let mut plant = builder
        .install(bridge)
        .install(ticks.clone())
        .stepped()
        .unwrap();
    let (publisher, payload) = (publisher(&*peer, Qos::default()), payload(100));
    for _ in 0..100 {
        (0..200).for_each(|_| publisher.publish(&payload).unwrap());
        local.send(Tick);
        plant.step();
        assert_eq!(ticks.take().len(), 1);
    }
    plant.settle();
    let counts = &counters.read()[0];
    assert_eq!((counts.total, counts.dropped), (20_000, 19_990));
}

#[test]
fn large_imports_wait_within_64_mebibytes_however_deep_the_queue() {
    let ((bridge, peer), lengths) = (bridge_and_peer(), Probe::<Length>::new());
    let deep = Topic::new("text").qos(Qos::reliable(Qos::MAX_DEPTH));
    let bridge = bridge.import_with(deep, length_of);
    let counters = bridge.counters();
    let mut plant = PowerPlant::builder()
        .install(bridge)
        .install(lengths.clone())
        .stepped()
        .unwrap();
    let publisher = publisher(&*peer, Qos::default());
    (1..=20).for_each(|extra| publisher.publish(&payload(TEN_MEGABYTES + extra)).unwrap());
    plant.settle();
    let kept = Vec::from_iter(lengths.take().iter().map(|length| length.0 - TEN_MEGABYTES));
    assert_eq!(
        (kept, counters.read()[0].dropped),
        (vec![15, 16, 17, 18, 19, 20], 14)
    );
}

/// Exports 100 messages of `length` bytes from a plant with one worker, to a subscriber that stalls
/// on the first. Returns how many the plant held meanwhile, and how many it counted as dropped.
fn export_to_a_stalled_subscriber(topic: Topic, length: usize) -> (usize, u64) {
    struct Witness(std::sync::mpsc::Sender<()>);

    impl Reactor for Witness {
        fn install(&mut self, reactions: &mut Reactions<Self>) {
            reactions.on(|this: &mut Self, _: Trigger<Tick>| _ = this.0.send(()));
        }
    }

    let (bridge, peer) = bridge_and_peer();
    let ((stalls, has_stalled), (release, released)) = (channel(), channel::<()>());
    let released = Mutex::new(released);
    let stall = move |_| {
        _ = stalls.send(());
        _ = released.lock().recv_timeout(2 * PATIENCE);
    };
    let _subscription = peer
        .subscribe(&text_topic(Qos::default()), Box::new(stall))
        .unwrap();

    let bridge = bridge.export_with(topic, |length: &Length| text(length.0));
    let (counters, (ticks, has_ticked)) = (bridge.counters(), channel());
    let builder: Builder = PowerPlant::builder().workers(1).without_signals();
    let emit = builder.emitter::<Length>();
    let plant = builder
        .drain_timeout(PATIENCE)
        .install(bridge)
        .install(Metronome)
        .install(Witness(ticks))
        .build()
        .unwrap();
    let handle = plant.handle().clone();
    let running = thread::spawn(|| plant.run());

    emit.send(Length(length));
    has_stalled.recv_timeout(PATIENCE).unwrap();
    let send = |_| {
        let message = Arc::new(Length(length));
        emit.inline(message.clone());
        Arc::downgrade(&message)
    };
    let sent = Vec::from_iter((1..100).map(send));
    has_ticked.try_iter().for_each(drop);
    (0..5).for_each(|_| has_ticked.recv_timeout(PATIENCE).unwrap());
    let held = sent
        .iter()
        .filter(|message| message.strong_count() > 0)
        .count();

    drop(release);
    handle.shutdown();
    running.join().unwrap().unwrap();
    (held, counters.read()[0].dropped)
}

#[test]
fn a_stalled_subscriber_blocks_neither_an_emit_nor_a_local_reaction() {
    assert_eq!(
        export_to_a_stalled_subscriber(Topic::new("text"), 10),
        (10, 89)
    );
}

#[test]
fn an_export_that_waits_for_its_subscribers_never_takes_a_worker_whatever_its_priority() {
    let topic = Topic::new("text").qos(Qos::reliable(3).keep_all());
    assert_eq!(
        export_to_a_stalled_subscriber(topic.priority(Priority::High), 10),
        (3, 96)
    );
}

#[test]
fn large_exports_to_a_slow_reader_wait_within_64_mebibytes() {
    let deep = Topic::new("text").qos(Qos::reliable(Qos::MAX_DEPTH));
    assert_eq!(export_to_a_stalled_subscriber(deep, TEN_MEGABYTES), (6, 93));
}
