//! From a topic to a message.
//!
//! The transport's thread only copies the bytes. If the message is only ever a co-message, they go
//! to the store as they are, and its reader decodes them. Otherwise they wait for the import's
//! reaction. Either way, one that a newer one displaces is never decoded.

use std::sync::Arc;

use nuclear_ros_core::Reactions;
use nuclear_ros_core::extend::Output;
use nuclear_ros_interfaces::{CdrError, RosMessage};

use super::{Live, Mirror};
use crate::backlog::Oldest;
use crate::counters::Tally;
use crate::{Bridge, Error};

/// A larger payload is never left to its reader, whose trigger's emitter would have to wait for it.
const MAX_DEFERRED_BYTES: usize = 1 << 20;

/// A message as it arrived.
type Payload = Arc<Vec<u8>>;

pub(super) fn import<R: RosMessage, O: Output>(
    reactions: &mut Reactions<Bridge>,
    mirror: &Mirror<'_>,
    convert: Arc<impl Fn(R) -> O + Send + Sync + 'static>,
) -> Result<Live, Error> {
    let tally = mirror.tally.clone();
    let decode = Arc::new(move |payload: Payload| {
        // Another node's mistake is not a failure of this plant.
        let message = R::decode(&payload).inspect_err(|error| count_malformed(&tally, error));
        message.ok().map(&*convert)
    });

    let (tally, decode_now) = (mirror.tally.clone(), decode.clone());
    let audience = mirror.endpoint.audience.clone();
    let receive = move |_: &Bridge, payload: Oldest<Payload>| {
        let payload = payload.take()?;
        tally.update(|counts| counts.total += 1);
        audience.hear(&payload);
        decode_now(payload)
    };

    let mut on_payload = None;
    let mut live = mirror.bind::<Payload>(reactions.on(receive), |declaration, backlog| {
        declaration.trigger_handle(mirror.graph_node());
        let (tally, failures) = (mirror.tally.clone(), mirror.tally.clone());
        let deferral = declaration.deferral(move || failures.update(|counts| counts.failed += 1));
        let audience = mirror.endpoint.audience.clone();
        on_payload = Some(Box::new(move |payload: Vec<u8>| {
            let (bytes, payload) = (payload.len(), Payload::new(payload));
            let (kept, decode) = (payload.clone(), decode.clone());
            let may_defer =
                bytes <= MAX_DEFERRED_BYTES && backlog.is_clear() && audience.is_empty();
            if may_defer && deferral.offer(bytes, move || decode(kept)) {
                tally.update(|counts| counts.total += 1);
            } else {
                backlog.send(payload, bytes);
            }
        }));
    });
    if let Some(on_payload) = on_payload.filter(|_| mirror.settings.enabled) {
        let subscription = mirror.node.subscribe(&mirror.endpoint, on_payload)?;
        live.endpoint = Some(Box::new(subscription));
    }
    Ok(live)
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
        let peer = transport.open(&name, None, &|| false).unwrap();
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
