//! An open node, with all that is needed to name its endpoints.

use std::ops::Deref;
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

/// An open node.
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

    /// Ties an endpoint that a reaction will own to the node, which must outlive it.
    pub(crate) fn keep<T: ?Sized>(self: &Arc<Self>, endpoint: Box<T>) -> Kept<T> {
        let _host = self.clone();
        Kept { endpoint, _host }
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

/// An endpoint that is dropped before its node.
pub(crate) struct Kept<T: ?Sized> {
    endpoint: Box<T>,
    _host: Arc<Host>,
}

impl<T: ?Sized> Deref for Kept<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.endpoint
    }
}
