//! From a message to a topic.

use nuclear_ros_core::extend::{Cause, Verdict};
use nuclear_ros_core::graph::Relation;
use nuclear_ros_core::{BoxError, Message, Reactions, Trigger};
use nuclear_ros_interfaces::RosMessage;
use parking_lot::Mutex;

use super::Mirror;
use crate::{Bridge, Error};

pub(crate) fn export<M: Message, R: RosMessage>(
    bridge: &mut Bridge,
    reactions: &mut Reactions<Bridge>,
    mirror: &Mirror<'_>,
    convert: impl Fn(&M) -> R + Send + Sync + 'static,
) -> Result<(), Error> {
    // The publisher is added below. If that fails, the plant is not built and this never runs.
    let index = bridge.publishers.len();
    let payload = Mutex::new(Vec::new());
    let publish = move |bridge: &Bridge, message: Trigger<M>| -> Result<(), BoxError> {
        let mut payload = payload.lock();
        convert(&message).encode(&mut payload)?;
        Ok(bridge.publishers[index].publish(&payload)?)
    };

    let this_bridge = Some(reactions.reactor());
    let skip_imported = move |cause: &mut Cause| {
        if cause.emitter() == this_bridge {
            Verdict::Ignore
        } else {
            Verdict::Admit
        }
    };

    // A latched topic has to be ready for subscribers that do not exist yet.
    let latched = mirror.endpoint.qos.latched;
    let binding = mirror.words(reactions.on(publish)).declare(|declaration| {
        declaration.edge(Relation::Emit, mirror.graph_node());
        declaration.precondition(skip_imported);
    });
    let reaction = if latched { binding } else { binding.disabled() }.handle();
    let on_demand = Box::new(move |wanted| reaction.set_enabled(wanted || latched));
    let publisher = mirror.node.advertise(&mirror.endpoint, on_demand)?;
    bridge.publishers.push(publisher);
    Ok(())
}
