//! All the routes of a plant, and what was emitted into them before it started.

use super::delayed::Delays;
use super::{AnyRoute, Route};
use crate::Message;
use crate::graph::Node;
use crate::plant::Plant;
use crate::scheduler::DEFAULT_QUEUE_LIMIT;
use crate::sync::Mutex;
use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

/// Consulted at binding, never by an emit.
#[derive(Default)]
pub(crate) struct Routes(Mutex<Table>);

#[derive(Default)]
struct Table {
    by_type: HashMap<TypeId, Arc<dyn AnyRoute>>,
    dock: Arc<Dock>,
}

impl Routes {
    pub(crate) fn of<T: Message>(&self) -> Arc<Route<T>> {
        let route: Arc<dyn Any + Send + Sync> =
            self.filed_as(TypeId::of::<T>(), |dock| Arc::new(Route::<T>::new(dock)));
        route.downcast().expect("routes are filed by their type")
    }

    fn filed_as(&self, id: TypeId, make: fn(Arc<Dock>) -> Arc<dyn AnyRoute>) -> Arc<dyn AnyRoute> {
        let Table { by_type, dock } = &mut *self.0.lock();
        (by_type.entry(id).or_insert_with(|| make(dock.clone()))).clone()
    }

    pub(crate) fn of_node(&self, node: &Node) -> Option<Arc<dyn AnyRoute>> {
        let table = self.0.lock();
        let mut routes = table.by_type.values();
        routes.find(|route| route.is(node)).cloned()
    }

    /// Delivers what was emitted so far, in order, and lets later emits through.
    pub(crate) fn open(&self, plant: &Arc<Plant>) {
        let dock = self.0.lock().dock.clone();
        loop {
            let mut held = dock.held.lock();
            if held.emits.is_empty() {
                if held.refused > 0 {
                    tracing::warn!(
                        "{} messages were dropped: at most {DEFAULT_QUEUE_LIMIT} can be emitted \
                         before the plant starts",
                        held.refused
                    );
                }
                dock.plant.get_or_init(|| plant.clone());
                return;
            }
            let emits = std::mem::take(&mut held.emits);
            drop(held);
            for emit in emits {
                emit(plant);
            }
        }
    }

    /// Lets go of everything, which breaks the cycles between routes, reactions and the plant.
    pub(crate) fn close(&self) {
        let closed = Table::default();
        closed.dock.close();
        let table = std::mem::replace(&mut *self.0.lock(), closed);
        table.dock.close();
        table.by_type.values().for_each(|route| route.close());
    }
}

/// For a builder that is never built: each held emit keeps its route, and so itself, alive.
impl Drop for Routes {
    fn drop(&mut self) {
        self.close();
    }
}

type HeldEmit = Box<dyn FnOnce(&Plant) + Send>;

/// Connects emitters, which may be made before the plant is, to the started plant.
#[derive(Default)]
pub(super) struct Dock {
    plant: OnceLock<Arc<Plant>>,
    held: Mutex<Held>,
    pub(super) delays: Delays,
}

#[derive(Default)]
struct Held {
    emits: Vec<HeldEmit>,
    refused: u64,
    /// Set once no plant will start.
    closed: bool,
}

impl Dock {
    #[inline]
    pub(super) fn started_plant(&self) -> Option<&Plant> {
        self.plant.get().map(Arc::as_ref)
    }

    /// Runs `emit` when the plant starts, or now if it has.
    #[cold]
    pub(super) fn hold(&self, emit: HeldEmit) {
        let mut held = self.held.lock();
        if let Some(plant) = self.started_plant() {
            drop(held);
            emit(plant);
        } else if !held.closed && held.emits.len() < DEFAULT_QUEUE_LIMIT {
            held.emits.push(emit);
        } else {
            held.refused += 1;
        }
    }

    fn close(&self) {
        let mut held = self.held.lock();
        held.closed = true;
        let emits = std::mem::take(&mut held.emits);
        drop(held);
        drop(emits);
    }
}
