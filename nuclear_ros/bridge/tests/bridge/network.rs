//! Stepped plants on one bus, and a message to send between them.

use nuclear_ros::bridge::{Bridge, MemoryBus, Topic, TopicCounters, Transport};
use nuclear_ros::interfaces::RosMessage;
use nuclear_ros::msg::std_msgs::Int32;
use nuclear_ros::{Builder, Emit, Message, PowerPlant, Probe, SteppedPlant};

#[derive(Debug, Message)]
pub(crate) struct Number(pub(crate) i32);

impl From<&Number> for Int32 {
    fn from(number: &Number) -> Self {
        Self { data: number.0 }
    }
}

impl From<Int32> for Number {
    fn from(number: Int32) -> Self {
        Self(number.data)
    }
}

#[derive(Default)]
pub(crate) struct Network(MemoryBus);

impl Network {
    pub(crate) fn bridge(&self) -> Bridge {
        Bridge::new("node").transport(Transport::Memory(self.0.clone()))
    }

    pub(crate) fn exporter(&self, topic: impl Into<Topic>) -> Node {
        Node::new(self.bridge().export::<Number, Int32>(topic))
    }

    pub(crate) fn listener<R: RosMessage + Message>(&self, topic: impl Into<Topic>) -> Listener<R> {
        let (bridge, probe) = (self.bridge().import::<R, R>(topic), Probe::new());
        let builder = PowerPlant::builder().install(bridge).install(probe.clone());
        Listener(builder.stepped().unwrap(), probe)
    }

    pub(crate) fn importer(&self, topic: impl Into<Topic>) -> Node {
        Node::new(self.bridge().import::<Int32, Number>(topic))
    }
}

/// A plant that hears one topic.
pub(crate) struct Listener<R>(SteppedPlant, Probe<R>);

impl<R: Message + Clone> Listener<R> {
    pub(crate) fn heard(&mut self) -> Vec<R> {
        self.0.settle();
        self.1.take().iter().map(|it| R::clone(it)).collect()
    }
}

/// A plant in which a test emits and hears numbers.
pub(crate) struct Node {
    pub(crate) plant: SteppedPlant,
    pub(crate) emit: Emit<Number>,
    numbers: Probe<Number>,
    counters: TopicCounters,
}

impl Node {
    pub(crate) fn new(bridge: Bridge) -> Self {
        Self::within(PowerPlant::builder(), bridge)
    }

    pub(crate) fn within(builder: Builder, bridge: Bridge) -> Self {
        let (emit, numbers, counters) = (builder.emitter(), Probe::new(), bridge.counters());
        let builder = builder.install(bridge).install(numbers.clone());
        Self {
            plant: builder.stepped().unwrap(),
            emit,
            numbers,
            counters,
        }
    }

    /// Emits the numbers in one burst, and then lets the plant work.
    pub(crate) fn send(&mut self, numbers: impl IntoIterator<Item = i32>) {
        for number in numbers {
            self.emit.send(Number(number));
        }
        self.plant.settle();
    }

    /// The numbers emitted in this plant since the last call.
    pub(crate) fn heard(&mut self) -> Vec<i32> {
        self.plant.settle();
        self.numbers.take().iter().map(|number| number.0).collect()
    }

    pub(crate) fn counts(&self) -> Vec<String> {
        let counts = self.counters.read();
        counts.iter().map(ToString::to_string).collect()
    }
}
