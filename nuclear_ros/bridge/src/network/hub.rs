//! Where a plant's network words meet its node, whichever is installed first.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock, Weak};

use nuclear_ros_core::PlantHandle;
use nuclear_ros_core::extend::Declaration;
use parking_lot::Mutex;

use super::link::{Link, OnArrival, Parcel};
use super::{NetworkCounters, NetworkNode};
use crate::Error;
use crate::backlog::Backlog;

#[derive(Default)]
pub(super) struct Hub {
    pub(super) node: OnceLock<Installed>,
    provided: OnceLock<Result<(), String>>,
    /// By the name of their type.
    inboxes: Mutex<BTreeMap<String, Listener>>,
}

/// What the words need of the node.
pub(super) struct Installed {
    /// Weak, so that the plant leaves the network with its node.
    pub(super) link: Weak<dyn Link>,
    pub(super) unreliable: Arc<Backlog<Parcel>>,
    pub(super) reliable: Arc<Backlog<Parcel>>,
    pub(super) counters: NetworkCounters,
}

struct Listener {
    inbox: Arc<dyn Any + Send + Sync>,
    is_listening: bool,
}

impl Hub {
    /// The plant's hub. If the plant has no node by the time it is built, it gets the standard one.
    pub(super) fn of(declaration: &mut Declaration) -> Arc<Self> {
        let hub = declaration.plant().service::<Self>();
        let (checked, plant) = (hub.clone(), declaration.plant().clone());
        declaration.check(move || {
            let provide = || checked.provide_node(&plant);
            checked.provided.get_or_init(provide).clone()
        });
        hub
    }

    fn provide_node(&self, plant: &PlantHandle) -> Result<(), String> {
        if self.node.get().is_some() {
            return Ok(());
        }
        let installed = plant.install(NetworkNode::standard(plant)?);
        installed.map_err(|error| error.to_string())
    }

    /// The one inbox of a kind, or `None` if a different type has that name.
    pub(super) fn inbox<I: Any + Send + Sync + Default>(&self, kind: &str) -> Option<Arc<I>> {
        let mut inboxes = self.inboxes.lock();
        let listener = inboxes.entry(kind.to_owned()).or_insert_with(|| Listener {
            inbox: Arc::new(I::default()),
            is_listening: false,
        });
        listener.inbox.clone().downcast().ok()
    }

    /// Asks the link for a kind that has an inbox, unless that was done before.
    pub(super) fn listen(
        &self,
        kind: &str,
        on_arrival: impl FnOnce(NetworkCounters) -> OnArrival,
    ) -> Result<(), Error> {
        let mut inboxes = self.inboxes.lock();
        let listener = inboxes.get_mut(kind).filter(|each| !each.is_listening);
        if let (Some(listener), Some(node)) = (listener, self.node.get())
            && let Some(link) = node.link.upgrade()
        {
            link.listen(kind, on_arrival(node.counters.clone()))?;
            listener.is_listening = true;
        }
        Ok(())
    }
}
