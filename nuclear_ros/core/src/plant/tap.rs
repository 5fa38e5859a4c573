//! Listens to a message type that was chosen from the graph, while the plant runs.

use super::PlantHandle;
use crate::extend::AnyMessage;
use crate::graph::Node;
use crate::route::{AnyRoute, Watcher};
use std::fmt;
use std::sync::Arc;

/// Listens to a message type until it is dropped. See [`PlantHandle::tap`].
#[must_use = "dropping it ends the listening"]
pub struct Tap {
    route: Arc<dyn AnyRoute>,
    watcher: Arc<Watcher>,
}

impl PlantHandle {
    /// Calls `listener` with each message of the type that `node` stands for in the
    /// [graph](Self::graph), or returns `None` if that is no message of this plant.
    ///
    /// It first hears the newest of each source, if a reaction keeps those as co-messages. It runs
    /// on the emitter's thread, so it must be quick. The graph does not show it.
    pub fn tap(
        &self,
        node: &Node,
        listener: impl Fn(AnyMessage) + Send + Sync + 'static,
    ) -> Option<Tap> {
        let route = self.routes().of_node(node)?;
        route.newest().into_iter().for_each(&listener);
        let watcher = Arc::new(Watcher::of_any(listener));
        route.listeners().add_watcher(&watcher);
        Some(Tap { route, watcher })
    }
}

impl Drop for Tap {
    fn drop(&mut self) {
        self.route.listeners().remove_watcher(&self.watcher);
    }
}

impl fmt::Debug for Tap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tap").finish_non_exhaustive()
    }
}
