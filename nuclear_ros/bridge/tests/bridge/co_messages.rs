//! Exports that take co-messages, and imports that are co-messages.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use nuclear_ros::bridge::{Bridge, Topic, TopicCounters};
use nuclear_ros::msg::geometry_msgs::PointStamped;
use nuclear_ros::msg::std_msgs::{self, Int32};
use nuclear_ros::{
    Builder, BySource, Emit, Failure, Last, MaxAge, Message, Nearest, PowerPlant, Probe, Reactions,
    Reactor, Source, SteppedPlant, Time, Trigger, With,
};

use crate::network::{Network, Node, Number};

#[derive(Message)]
struct Gain(i32);

#[derive(Message)]
struct Look;

#[derive(Message)]
struct Saw(Vec<i32>);

/// A reactor whose reactions a test gives.
struct Reader(fn(&mut Reactions<Reader>));

impl Reactor for Reader {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        (self.0)(reactions);
    }
}

fn with_gain(_: &Reader, _: Trigger<Look>, gain: With<Gain>) -> Saw {
    Saw(vec![gain.0])
}

/// A plant that imports gains, of which a negative one is refused and 13 panics.
struct Rig {
    plant: SteppedPlant,
    look: Emit<Look>,
    local: Emit<Gain>,
    seen: Probe<Saw>,
    decodes: Arc<AtomicUsize>,
    counters: TopicCounters,
}

impl Rig {
    fn new(network: &Network, builder: Builder, topics: impl IntoIterator<Item = Topic>) -> Self {
        let decodes = Arc::new(AtomicUsize::new(0));
        let bridge = topics.into_iter().fold(network.bridge(), |bridge, topic| {
            let decodes = decodes.clone();
            bridge.import_with(topic, move |gain: Int32| {
                decodes.fetch_add(1, Ordering::Relaxed);
                assert_ne!(gain.data, 13, "unlucky");
                (gain.data >= 0)
                    .then_some(Gain(gain.data))
                    .ok_or("negative")
            })
        });
        let (seen, counters) = (Probe::new(), bridge.counters());
        let (look, local) = (builder.emitter(), builder.emitter());
        let plant = builder
            .install(bridge)
            .install(seen.clone())
            .stepped()
            .unwrap();
        Self {
            plant,
            look,
            local,
            seen,
            decodes,
            counters,
        }
    }

    fn with_plain_reader(builder: Builder) -> (Self, Node) {
        let network = Network::default();
        let builder = builder.install(Reader(|reactions| _ = reactions.on(with_gain)));
        (
            Self::new(&network, builder, ["gain".into()]),
            network.exporter("gain"),
        )
    }

    fn receive(&mut self, talker: &mut Node, gains: impl IntoIterator<Item = i32>) {
        for gain in gains {
            talker.send([gain]);
            self.plant.settle();
        }
    }

    fn look(&mut self) -> Vec<i32> {
        self.look.send(Look);
        self.plant.settle();
        self.seen
            .take()
            .iter()
            .flat_map(|saw| saw.0.clone())
            .collect()
    }

    fn decodes(&self) -> usize {
        self.decodes.load(Ordering::Relaxed)
    }
}

#[test]
fn a_thousand_messages_read_thirty_times_cost_thirty_decodes() {
    let (mut rig, mut talker) = Rig::with_plain_reader(PowerPlant::builder());
    let mut sent = 100;
    for read in 1..=30 {
        let newest = 100 + read * 1000 / 30;
        rig.receive(&mut talker, sent + 1..=newest);
        sent = newest;
        assert_eq!([rig.look(), rig.look()], [[newest], [newest]]);
    }
    assert_eq!((rig.decodes(), rig.counters.read()[0].total), (30, 1000));
}

#[test]
fn a_trigger_on_the_same_type_hears_every_message() {
    let gains = Probe::<Gain>::new();
    let (mut rig, mut talker) =
        Rig::with_plain_reader(PowerPlant::builder().install(gains.clone()));
    rig.receive(&mut talker, 1..=5);
    assert_eq!(
        (rig.look(), gains.take().len(), rig.decodes()),
        (vec![5], 5, 5)
    );
}

#[test]
fn a_history_holds_every_message() {
    let network = Network::default();
    let reader = Reader(|reactions| {
        reactions.on(|_: &Reader, _: Trigger<Look>, gains: Last<3, With<Gain>>| {
            Saw(gains.iter().map(|gain| gain.0).collect())
        });
    });
    let mut rig = Rig::new(
        &network,
        PowerPlant::builder().install(reader),
        ["gain".into()],
    );
    rig.receive(&mut network.exporter("gain"), 1..=5);
    assert_eq!(rig.look(), [3, 4, 5]);
}

#[test]
fn a_refused_or_panicking_conversion_is_reported_and_leaves_the_last_good_value() {
    let failures = Probe::<Failure>::new();
    let (mut rig, mut talker) =
        Rig::with_plain_reader(PowerPlant::builder().install(failures.clone()));
    rig.receive(&mut talker, [1, 2, -1, 13]);
    assert_eq!([rig.look(), rig.look()], [[2], [2]]);

    let failures = Vec::from_iter(failures.take().iter().map(ToString::to_string));
    assert_eq!((failures.len(), rig.counters.read()[0].failed), (2, 2));
    assert!(failures[0].contains("import /gain") && failures[0].contains("unlucky"));
    assert!(failures[1].contains("negative"), "{failures:?}");
}

#[test]
fn no_run_of_bad_messages_hides_a_good_one_that_was_never_read() {
    let (mut rig, mut talker) = Rig::with_plain_reader(PowerPlant::builder());
    rig.receive(&mut talker, (100..=1000).chain([-1; 1000]));
    assert_eq!(rig.look(), [1000]);
}

#[test]
fn a_topic_that_is_never_read_keeps_a_bounded_number_of_payloads() {
    let (mut rig, mut talker) = Rig::with_plain_reader(PowerPlant::builder());
    rig.receive(&mut talker, 100..2700);
    // Each decode settles all the payloads before it.
    assert_eq!(rig.decodes(), 2600 / 256);
}

#[test]
fn imports_and_local_emits_of_one_type_keep_their_order() {
    let (mut rig, mut talker) = Rig::with_plain_reader(PowerPlant::builder());
    rig.receive(&mut talker, [1]);
    rig.local.send(Gain(2));
    assert_eq!(rig.look(), [2]);
    rig.receive(&mut talker, [-1]);
    assert_eq!(rig.look(), [2]);
    rig.receive(&mut talker, [3]);
    assert_eq!(rig.look(), [3]);
}

#[test]
fn undecoded_co_messages_are_kept_by_source() {
    let network = Network::default();
    let reader = Reader(|reactions| {
        reactions.on(with_gain);
        for source in ["left", "right", "other"] {
            reactions.on(with_gain).in_source(source);
        }
        reactions.on(|_: &Reader, _: Trigger<Look>, gains: BySource<Gain>| {
            Saw(vec![gains.get("right").map_or(0, |gain| gain.0)])
        });
    });
    let topics = ["left", "right"].map(|side| Topic::new(side).source(Source::new(side)));
    let mut rig = Rig::new(&network, PowerPlant::builder().install(reader), topics);
    let [mut left, mut right] = ["left", "right"].map(|side| network.exporter(side));

    rig.local.send(Gain(7));
    rig.receive(&mut right, [-1]);
    rig.receive(&mut left, [1, 2]);
    assert_eq!(rig.look(), [2, 2, 7, 7, 0]);
    rig.receive(&mut right, [3, 4]);
    rig.local.send(Gain(8));
    assert_eq!(rig.look(), [8, 2, 4, 8, 4]);
    assert_eq!(rig.decodes(), 3);
}

#[test]
fn a_very_large_co_message_is_not_left_for_its_reader_to_decode() {
    let network = Network::default();
    let lengths = Arc::new(AtomicUsize::new(0));
    let decoded = lengths.clone();
    let bridge = network
        .bridge()
        .import_with("text", move |text: std_msgs::String| {
            decoded.fetch_add(text.data.len(), Ordering::Relaxed);
            Gain(0)
        });
    let builder = PowerPlant::builder().install(Reader(|reactions| reactions.will_read::<Gain>()));
    let mut listener = Node::within(builder, bridge);
    let text = |length: &Number| std_msgs::String {
        data: "x".repeat(length.0 as usize),
    };
    Node::new(network.bridge().export_with("text", text)).send([1000, 2_000_000]);
    listener.plant.settle();
    assert_eq!(lengths.load(Ordering::Relaxed), 2_000_000);
}

#[test]
fn header_stamps_feed_the_time_aligned_words() {
    #[derive(Message)]
    #[message(stamp = self.0)]
    struct Frame(Time);

    let at = |milliseconds: i32| Time::ZERO + Duration::from_millis(milliseconds as u64);
    let network = Network::default();
    let reader = Reader(|reactions| {
        type Fresh = Option<MaxAge<50, With<PointStamped>>>;
        reactions.on(
            |_: &Reader, _: Trigger<Frame>, near: Nearest<PointStamped>, fresh: Fresh| {
                Saw(vec![
                    near.point.x as i32,
                    fresh.map_or(0, |fresh| fresh.point.x as i32),
                ])
            },
        );
    });
    let (builder, seen) = (PowerPlant::builder(), Probe::<Saw>::new());
    let frames = builder.emitter();
    let bridge = network
        .bridge()
        .import::<PointStamped, PointStamped>("point");
    let mut node = Node::within(builder.install(reader).install(seen.clone()), bridge);
    let stamped = move |number: &Number| {
        let mut point = PointStamped::default();
        (point.header.stamp, point.point.x) = (at(number.0).into(), number.0.into());
        point
    };
    Node::new(network.bridge().export_with("point", stamped)).send([10, 20, 30]);

    for stamp in [18, 11] {
        node.plant.advance(Duration::from_millis(60));
        frames.send(Frame(at(stamp)));
    }
    node.plant.settle();
    assert_eq!(
        Vec::from_iter(seen.take().iter().map(|saw| saw.0.clone())),
        [[20, 30], [10, 0]]
    );
}

fn scaling(network: &Network) -> Bridge {
    let scale = |number: &Number, gain: With<Gain>| Int32 {
        data: number.0 * gain.0,
    };
    network.bridge().export_with("scaled", scale)
}

#[test]
fn an_export_takes_co_messages_as_they_were_at_the_emit() {
    let (network, builder) = (Network::default(), PowerPlant::builder());
    let gains = builder.emitter();
    let mut listener = network.importer("scaled");
    let mut talker = Node::within(builder, scaling(&network));
    for (number, next_gain) in [(1, 10), (2, 100), (3, 1000)] {
        talker.emit.send(Number(number));
        gains.send(Gain(next_gain));
    }
    talker.plant.settle();
    assert_eq!(listener.heard(), [20, 300]);
}

#[test]
fn an_exports_co_message_that_nothing_emits_fails_the_build() {
    let builder = PowerPlant::builder();
    let _numbers = builder.emitter::<Number>();
    let error = builder
        .install(scaling(&Network::default()))
        .stepped()
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("export /scaled") && error.contains("Gain"),
        "{error}"
    );
}
