//! Publishers and subscriptions.
//!
//! Zenoh keeps up to 16 batches for each link, and drops a message that finds them full. Only a message
//! that Zenoh could block on has a queue of ours, the courier's. An arriving one is handed over on the
//! thread that read it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use zenoh::Wait;
use zenoh::bytes::ZBytes;
use zenoh::qos::{CongestionControl, Priority, Reliability};
use zenoh::sample::{Locality, Sample, SampleKind};
use zenoh_ext::{
    AdvancedPublisher, AdvancedPublisherBuilderExt, AdvancedSubscriberBuilderExt, CacheConfig,
    HistoryConfig, MissDetectionConfig, RecoveryConfig,
};

use super::attachment::Attachment;
use super::graph::Graph;
use super::{Entity, Presence, cannot};
use crate::transport::gaps::{Gaps, Gid};
use crate::transport::{Endpoint, Incident, OnDemand, OnPayload, Publisher, Subscription};
use crate::{Error, Qos};

/// How soon a reliable latched publisher says what it last sent, so that a loss can be made good.
const HEARTBEAT: Duration = Duration::from_millis(500);

/// How long new messages are held back for a latched publisher that does not hand over its old ones.
const HISTORY_TIMEOUT: Duration = Duration::from_secs(60);

/// How long a latched publisher waits for its message to be in the cache.
const CACHE_TIMEOUT: Duration = Duration::from_millis(100);

pub(super) struct ZenohPublisher {
    publisher: Arc<AdvancedPublisher<'static>>,
    endpoint: Endpoint,
    gid: Gid,
    /// Locked while a message is sent, so that the numbers leave in order.
    last_number: Mutex<i64>,
    presence: Presence,
}

impl ZenohPublisher {
    pub(super) fn new(entity: Entity, on_demand: OnDemand) -> Result<Self, Error> {
        let qos = entity.endpoint.qos;
        let reliability = match qos.reliable {
            true => Reliability::Reliable,
            false => Reliability::BestEffort,
        };
        // A message that waits for a link locks its priority's queue. Services wait in that of
        // `Data`, so the messages that must never wait keep out of it.
        let (when_congested, priority) = match waits_for_readers(qos) {
            true => (CongestionControl::Block, Priority::Data),
            false => (CongestionControl::Drop, Priority::DataLow),
        };
        let mut builder = (entity.node.session)
            .declare_publisher(entity.data_key.clone())
            .reliability(reliability)
            .congestion_control(when_congested)
            .priority(priority)
            .allowed_destination(Locality::Remote)
            .advanced();
        if qos.latched {
            let cache = CacheConfig::default().max_samples(qos.depth);
            builder = builder.cache(cache).publisher_detection();
        }
        if qos.latched && qos.reliable {
            let heartbeat = MissDetectionConfig::default().sporadic_heartbeat(HEARTBEAT);
            builder = builder.sample_miss_detection(heartbeat);
        }
        let publisher = builder.wait().map_err(entity.cannot("declare"))?;

        // Zenoh's own matching, unlike the ROS graph, also counts tools that are not ROS nodes.
        publisher
            .matching_listener()
            .callback(move |status| on_demand(status.matching()))
            .background()
            .wait()
            .map_err(entity.cannot("declare"))?;
        Ok(Self {
            publisher: Arc::new(publisher),
            endpoint: entity.endpoint.clone(),
            gid: entity.gid,
            last_number: Mutex::new(0),
            presence: entity.announce()?,
        })
    }

    fn send(&self, payload: ZBytes) -> Result<(), Error> {
        let mut number = self.last_number.lock();
        *number += 1;
        let attachment = Attachment::now(*number, self.gid).to_bytes();
        let (Endpoint { name, qos, .. }, bytes) = (&self.endpoint, payload.len());
        let publisher = Arc::clone(&self.publisher);
        let put = move || publisher.put(payload).attachment(attachment).wait();
        // A cache is locked while Zenoh hands it to a late reader, who may freeze.
        if !(waits_for_readers(*qos) || qos.latched) {
            return put().map_err(cannot(format_args!("publish on {name}")));
        }

        let courier = &self.presence.node.session.courier;
        if !courier.has_room(self.gid) {
            self.endpoint.report(Incident::Unsent);
            return Ok(());
        }
        // It fails only if the session has closed meanwhile.
        let is_first = courier.send(self.gid, bytes, move || _ = put());
        if is_first && qos.latched {
            courier.flush(self.gid, Instant::now() + CACHE_TIMEOUT);
        }
        Ok(())
    }
}

impl Publisher for ZenohPublisher {
    fn publish(&self, payload: &[u8]) -> Result<(), Error> {
        self.send(payload.into())
    }

    fn publish_from(&self, buffer: &mut Vec<u8>) -> Result<(), Error> {
        let bytes = buffer.len();
        // Zenoh may keep it, and queues are bounded by their messages' lengths.
        if buffer.capacity() > 2 * bytes {
            buffer.shrink_to_fit();
        }
        let sent = self.send(std::mem::take(buffer).into());
        // Only now: it delays no message, and can be the memory that Zenoh has just freed.
        buffer.reserve_exact(bytes);
        sent
    }
}

fn waits_for_readers(qos: Qos) -> bool {
    qos.reliable && qos.keep_all
}

pub(super) struct ZenohSubscription {
    /// One of two kinds of subscriber, which is only ever dropped.
    _subscriber: Box<dyn Send + Sync>,
    _presence: Presence,
}

impl ZenohSubscription {
    pub(super) fn new(entity: Entity, on_payload: OnPayload) -> Result<Self, Error> {
        let qos = entity.endpoint.qos;
        let receiver = Receiver {
            endpoint: entity.endpoint.clone(),
            graph: Arc::clone(&entity.node.graph),
            gaps: Gaps::default(),
            on_payload,
        };
        let builder = (entity.node.session)
            .declare_subscriber(entity.data_key.clone())
            .allowed_origin(Locality::Remote)
            .callback(move |sample| receiver.receive(&sample));
        let subscriber: Box<dyn Send + Sync> = if qos.latched {
            let history = HistoryConfig::default()
                .detect_late_publishers()
                .max_samples(qos.depth);
            let mut builder = builder
                .history(history)
                .query_timeout(HISTORY_TIMEOUT)
                .subscriber_detection();
            if qos.reliable {
                builder = builder.recovery(RecoveryConfig::default().heartbeat());
            }
            Box::new(builder.wait().map_err(entity.cannot("declare"))?)
        } else {
            Box::new(builder.wait().map_err(entity.cannot("declare"))?)
        };
        Ok(Self {
            _subscriber: subscriber,
            _presence: entity.announce()?,
        })
    }
}

impl Subscription for ZenohSubscription {}

struct Receiver {
    endpoint: Endpoint,
    graph: Arc<Graph>,
    gaps: Gaps,
    on_payload: OnPayload,
}

impl Receiver {
    fn receive(&self, sample: &Sample) {
        if sample.kind() == SampleKind::Delete {
            return;
        }
        let Some(attachment) = Attachment::received(sample.attachment(), &self.endpoint) else {
            return;
        };
        let Attachment { number, gid, .. } = attachment;
        // A latched publisher's cache answers its own session too.
        if self.graph.is_own(&gid) {
            return;
        }
        self.gaps
            .note(gid, number.try_into().unwrap_or(0), &self.endpoint);
        let lifespan = self.graph.lifespan(&self.endpoint.name, &gid);
        if lifespan.is_none_or(|lifespan| attachment.age() < lifespan) {
            (self.on_payload)(sample.payload().to_bytes().into_owned());
        }
    }
}
