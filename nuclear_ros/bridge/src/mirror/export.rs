//! From a message to a topic.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use nuclear_ros_core::extend::{Cause, Declaration, Input, Verdict};
use nuclear_ros_core::graph::Relation;
use nuclear_ros_core::{BoxError, Message, Reactions, Trigger};
use nuclear_ros_interfaces::RosMessage;
use parking_lot::Mutex;

use super::{Conversion, Live, Mirror};
use crate::backlog::{Backlog, Oldest, Turn};
use crate::transport::Publisher;
use crate::{Bridge, Error};

/// A message, with its co-messages as they were when it was emitted.
type Job<M, I> = (Trigger<M>, I);

#[derive(Default)]
struct Output {
    publisher: Option<Box<dyn Publisher>>,
    payload: Vec<u8>,
}

pub(super) fn export<M, I, R, C>(
    reactions: &mut Reactions<Bridge>,
    mirror: &Mirror<'_>,
    conversion: Arc<C>,
) -> Result<Live, Error>
where
    M: Message,
    I: Send + 'static,
    R: RosMessage,
    C: Conversion<M, I, R>,
{
    let output = Arc::new(Mutex::new(Output::default()));
    // A waiting message is taken to be as large as the last one that was encoded.
    let size = Arc::new(AtomicUsize::new(0));

    let (tally, last_size) = (mirror.tally.clone(), size.clone());
    // Weak, so that the publisher goes with the mirror, and before its node.
    let destination = Arc::downgrade(&output);
    let publish = move |_: &Bridge, job: Oldest<Job<M, I>>| -> Result<(), BoxError> {
        let (Some((message, inputs)), Some(output)) = (job.take(), destination.upgrade()) else {
            return Ok(());
        };
        tally.update(|counts| counts.total += 1);
        let Output { publisher, payload } = &mut *output.lock();
        // Both forms of the message outlive the publishing, since freeing a large one takes time.
        let converted;
        let ros_message = if let Some(unchanged) = C::unchanged(&message) {
            unchanged
        } else {
            converted = conversion.convert(&message, inputs);
            &converted
        };
        ros_message.encode(payload)?;
        last_size.store(payload.len(), Ordering::Relaxed);
        Ok(publisher
            .as_ref()
            .map_or(Ok(()), |to| to.publish_from(payload))?)
    };

    // A latched topic has to be ready for subscribers that do not exist yet.
    let latched = mirror.endpoint.qos.latched;
    let mut live = mirror.bind(reactions.on(publish), |declaration, backlog| {
        enqueue_each::<M, I, R, C>(declaration, backlog, size);
        declaration.edge(Relation::Emit, mirror.graph_node());
        if latched {
            // It may be turned on, or moved to another topic, long after its only message.
            declaration.retain::<M>(1);
            if mirror.is_replacement {
                let replay = declaration.timer_handle();
                declaration.on_start(move || _ = replay.fire());
            }
        } else {
            declaration.start_disabled();
        }
    });

    if mirror.settings.enabled {
        let reaction = live.reaction.clone();
        let on_demand = Box::new(move |wanted| reaction.set_enabled(wanted || latched));
        let mut guard = output.lock();
        guard.publisher = Some(mirror.node.advertise(&mirror.endpoint, on_demand)?);
        drop(guard);
        live.endpoint = Some(Box::new(output));
    }
    Ok(live)
}

/// Makes each `M` that the bridge did not import itself a job in the backlog.
fn enqueue_each<M: Message, I: Send + 'static, R, C: Conversion<M, I, R>>(
    declaration: &mut Declaration,
    backlog: Arc<Backlog<Job<M, I>>>,
    size: Arc<AtomicUsize>,
) {
    let this_bridge = Some(declaration.reactor());
    let (history, inputs) = (Trigger::<M>::bind(declaration), C::bind(declaration));
    let fetch =
        move |cause: &mut Cause| Ok((Trigger::fetch(&history, cause)?, C::fetch(&inputs, cause)?));
    declaration.precondition(move |cause: &mut Cause| {
        if cause.data::<Turn>().is_some() {
            return Verdict::Admit;
        }
        if cause.emitted_by() == this_bridge {
            return Verdict::Ignore;
        }
        match fetch(cause).map(|job| backlog.push(job, size.load(Ordering::Relaxed))) {
            Ok(true) => Verdict::Admit,
            Ok(false) => Verdict::Ignore,
            Err(reason) => Verdict::Drop(reason),
        }
    });
}
