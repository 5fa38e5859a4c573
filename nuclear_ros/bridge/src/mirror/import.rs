//! From a topic to a message.
//!
//! The transport's thread only copies the bytes into a task, so one slow conversion cannot delay
//! another topic, and a message that a newer one displaces is never decoded.

use std::collections::VecDeque;
use std::sync::Arc;

use nuclear_ros_core::extend::{Cause, Declaration, Input, Output, TriggerSource};
use nuclear_ros_core::{DropReason, Reactions};
use nuclear_ros_interfaces::{CdrError, RosMessage};
use parking_lot::Mutex;

use super::Mirror;
use crate::counters::Tally;
use crate::{Bridge, Error};

pub(crate) fn import<R: RosMessage, O: Output>(
    bridge: &mut Bridge,
    reactions: &mut Reactions<Bridge>,
    mirror: &Mirror<'_>,
    convert: impl Fn(R) -> O + Send + Sync + 'static,
) -> Result<(), Error> {
    let tally = mirror.tally.clone();
    let receive = move |_: &Bridge, Payload(bytes): Payload| {
        // Another node's mistake is not a failure of this plant.
        let message = R::decode(&bytes).inspect_err(|error| count_malformed(&tally, error));
        message.ok().map(&convert)
    };

    let inbox = Arc::new(Inbox {
        state: Mutex::new(State::Holding(VecDeque::new())),
        depth: mirror.endpoint.qos.depth,
        tally: mirror.tally.clone(),
    });
    mirror.words(reactions.on(receive)).declare(|declaration| {
        let (inbox, trigger) = (
            inbox.clone(),
            declaration.trigger_source(mirror.graph_node()),
        );
        declaration.on_start(move || inbox.open(trigger));
    });
    let on_payload = Box::new(move |bytes: &[u8]| inbox.put(Payload(bytes.to_vec())));
    let subscription = mirror.node.subscribe(&mirror.endpoint, on_payload)?;
    bridge.subscriptions.push(subscription);
    Ok(())
}

fn count_malformed(tally: &Tally, error: &CdrError) {
    let report = tally.update(|counts| {
        counts.malformed += 1;
        // A broken publisher stays broken, so repeats are logged ever more rarely.
        counts.malformed.is_power_of_two().then(|| counts.clone())
    });
    if let Some(counts) = report {
        let (topic, so_far) = (counts.topic, counts.malformed);
        tracing::warn!("dropped a malformed message on {topic} ({so_far} so far): {error}");
    }
}

/// A message as it arrived.
struct Payload(Vec<u8>);

impl Input for Payload {
    type State = ();

    fn bind(_: &mut Declaration) {}

    fn fetch((): &(), cause: &mut Cause) -> Result<Self, DropReason> {
        cause.take().ok_or(DropReason::Missing("payload"))
    }
}

/// Passes payloads to the reaction. A latched one can arrive before the plant starts, and only
/// arrives once, so until then they are held.
struct Inbox {
    state: Mutex<State>,
    depth: usize,
    tally: Tally,
}

enum State {
    Holding(VecDeque<Payload>),
    Open(TriggerSource),
}

impl Inbox {
    fn put(&self, payload: Payload) {
        match &mut *self.state.lock() {
            State::Open(trigger) => _ = trigger.fire_with(payload),
            State::Holding(held) => {
                if held.len() == self.depth {
                    held.pop_front();
                    self.tally.update(|counts| {
                        counts.total += 1;
                        counts.dropped += 1;
                    });
                }
                held.push_back(payload);
            }
        }
    }

    fn open(&self, trigger: TriggerSource) {
        let mut state = self.state.lock();
        if let State::Holding(held) = &mut *state {
            for payload in held.drain(..) {
                trigger.fire_with(payload);
            }
        }
        *state = State::Open(trigger);
    }
}

#[cfg(test)]
mod tests {
    use nuclear_ros_core::{Message, PowerPlant, Probe};
    use nuclear_ros_interfaces::msg::std_msgs;

    use super::*;
    use crate::transport::Endpoint;
    use crate::{MemoryBus, Qos, RosArgs, Transport};

    struct Text(String);

    impl Message for Text {}

    #[test]
    fn a_malformed_payload_is_counted_and_does_not_fail_the_plant() {
        let (transport, texts) = (Transport::Memory(MemoryBus::new()), Probe::<Text>::new());
        let bridge = Bridge::new("node")
            .transport(transport.clone())
            .import_with("text", |text: std_msgs::String| Text(text.data));
        let counters = bridge.counters();
        let builder = PowerPlant::builder().stop_on_failure().install(bridge);
        let plant = builder.install(texts.clone()).stepped().unwrap();

        let name = RosArgs::default().node_name("peer").unwrap();
        let peer = transport.open(&name, None).unwrap();
        let endpoint = Endpoint::new("/text", std_msgs::String::ROS_TYPE, Qos::default());
        let publisher = peer.advertise(&endpoint, Box::new(drop)).unwrap();
        let (lying_length, valid) = (b"\0\x01\0\0\xff\xff\xff\x7f", b"\0\x01\0\0\x03\0\0\0hi\0");
        for payload in [&[][..], lying_length, &valid[..9], valid] {
            publisher.publish(payload).unwrap();
        }
        plant.shutdown().unwrap();

        assert_eq!(
            Vec::from_iter(texts.take().iter().map(|text| &text.0)),
            ["hi"]
        );
        let counts = &counters.read()[0];
        assert_eq!((counts.total, counts.malformed, counts.failed), (4, 3, 0));
    }
}
