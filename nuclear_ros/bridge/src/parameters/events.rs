//! `/parameter_events`.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use nuclear_ros_config::Value;
use nuclear_ros_core::extend::{Cause, Declaration, Input, TriggerHandle};
use nuclear_ros_core::graph::{Node, Relation};
use nuclear_ros_core::{BoxError, Clock, DropReason, PlantHandle, Reactions};
use nuclear_ros_interfaces::RosMessage;
use nuclear_ros_interfaces::msg::rcl_interfaces::{Parameter, ParameterEvent};
use parking_lot::Mutex;

use super::values::to_ros;
use crate::host::Host;
use crate::names::NodeName;
use crate::services::in_background;
use crate::transport::Endpoint;
use crate::{Bridge, Error, Qos};

/// As `rmw_qos_profile_parameter_events`.
const QOS: Qos = Qos::reliable(1000);

pub(super) struct Events {
    node: String,
    clock: Clock,
    /// Set when the plant starts. Until then, parameters are still being gathered.
    trigger: OnceLock<TriggerHandle>,
    announced: Mutex<HashSet<String>>,
}

impl Events {
    pub(super) fn new(node: &NodeName, plant: &PlantHandle) -> Self {
        Self {
            node: node.to_string(),
            clock: plant.clock().clone(),
            trigger: OnceLock::new(),
            announced: Mutex::default(),
        }
    }

    /// Opens the topic, and calls `on_start` once announcements go out.
    pub(super) fn bind(
        self: &Arc<Self>,
        host: &Arc<Host>,
        reactions: &mut Reactions<Bridge>,
        on_start: impl FnOnce() + Send + 'static,
    ) -> Result<(), Error> {
        let topic = host.args.topic_name(&host.name, "/parameter_events")?;
        let endpoint = Endpoint::new(&topic, ParameterEvent::ROS_TYPE, QOS);
        let publisher = host.keep(host.node.advertise(&endpoint, Box::new(drop))?);
        let publish =
            move |_: &Bridge, Announcement(event): Announcement| -> Result<(), BoxError> {
                let mut payload = Vec::new();
                event.encode(&mut payload)?;
                Ok(publisher.publish(&payload)?)
            };
        let events = self.clone();
        in_background(reactions.on(publish), format!("publish {topic}"))
            .keep_newest(QOS.depth)
            .declare(|declaration| {
                declaration.edge(Relation::Emit, Node::new("topic", &topic));
                let trigger = declaration.trigger_handle(Node::event("parameter change"));
                declaration.on_start(move || {
                    events.trigger.get_or_init(|| trigger);
                    on_start();
                });
            });
        Ok(())
    }

    /// Queues one event, unless there is nothing to tell.
    pub(super) fn announce<'a>(
        &self,
        changed: impl Iterator<Item = (&'a String, &'a Value)>,
        removed: &[String],
    ) {
        let Some(trigger) = self.trigger.get() else {
            return;
        };
        let parameter = |name: &String, value: &Value| Parameter {
            name: name.clone(),
            value: to_ros(value),
        };
        let mut event = ParameterEvent::default();
        let mut announced = self.announced.lock();
        for (name, value) in changed {
            match announced.insert(name.clone()) {
                true => event.new_parameters.push(parameter(name, value)),
                false => event.changed_parameters.push(parameter(name, value)),
            }
        }
        for name in removed {
            announced.remove(name);
            event.deleted_parameters.push(parameter(name, &Value::Null));
        }
        if event != ParameterEvent::default() {
            (event.node, event.stamp) = (self.node.clone(), self.clock.now().into());
            trigger.fire_with(Announcement(event));
        }
    }
}

struct Announcement(ParameterEvent);

impl Input for Announcement {
    type State = ();

    fn bind(_: &mut Declaration) {}

    fn fetch((): &(), cause: &mut Cause) -> Result<Self, DropReason> {
        cause.take().ok_or(DropReason::Missing("event"))
    }
}
