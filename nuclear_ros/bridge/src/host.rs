//! An open node, with all that is needed to name its endpoints.

use std::sync::{Arc, Weak};

use nuclear_ros_core::PlantHandle;
use nuclear_ros_interfaces::RosService;
use parking_lot::Mutex;

use crate::names::NodeName;
use crate::transport::{Endpoint, Node};
use crate::{Error, Qos, RosArgs};

/// How many requests may wait for one server, or for their responses at one client. It is the depth
/// that ROS gives its parameter services.
pub(crate) const MAX_REQUESTS: usize = 1000;

/// An open node. Whatever holds one of its endpoints outside the bridge holds this too, so that the
/// node is the last to go.
pub(crate) struct Host {
    pub(crate) name: NodeName,
    pub(crate) args: RosArgs,
    pub(crate) node: Box<dyn Node>,
}

/// Leads the reactions of other reactors to the plant's node.
#[derive(Default)]
struct Directory(Mutex<Weak<Host>>);

impl Host {
    /// The node of the plant's first bridge.
    pub(crate) fn of(plant: &PlantHandle) -> Option<Arc<Self>> {
        plant.service::<Directory>().0.lock().upgrade()
    }

    pub(crate) fn register(self: &Arc<Self>, plant: &PlantHandle) {
        if Self::of(plant).is_none() {
            *plant.service::<Directory>().0.lock() = Arc::downgrade(self);
        }
    }

    /// One end of the service that the program calls `name`.
    pub(crate) fn service<S: RosService>(&self, name: &str) -> Result<Endpoint, Error> {
        let name = self.args.service_name(&self.name, name)?;
        Ok(Endpoint::new(
            name,
            S::ROS_TYPE,
            Qos::reliable(MAX_REQUESTS),
        ))
    }
}
