//! Reaches a plant from a reaction or from another thread.

use super::{Plant, Problem, UnknownReactor};
use crate::extend::{Cause, Declaration, Input, short_type_name};
use crate::graph::Graph;
use crate::reaction::Switch;
use crate::route::Routes;
use crate::statistics::ReactionStatistics;
use crate::{BuildError, Reactions, Reactor, Source};
use crate::{Clock, DropReason, StopSignal};
use std::any::Any;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// Stops a plant, reads its clock and looks inside it. A reaction can take one as a parameter.
///
/// A handle that outlives its plant does nothing.
#[derive(Clone)]
pub struct PlantHandle(pub(crate) Arc<Plant>);

impl PlantHandle {
    /// Starts the [shutdown](crate::Stopping), and returns at once. Further calls change nothing.
    pub fn shutdown(&self) {
        self.0.request_stop();
    }

    /// Whether the shutdown has been asked for. That can happen while the plant is still being built.
    pub fn is_stopping(&self) -> bool {
        self.0.lifecycle.stop_requested()
    }

    /// The signal that is raised when `Always` loops and threads of your own are to end.
    pub fn stop_signal(&self) -> &StopSignal {
        &self.0.lifecycle.stop_signal
    }

    /// The plant's clock.
    pub fn clock(&self) -> &Clock {
        &self.0.clock
    }

    /// The reactors and reactions that are bound now, and what connects them.
    pub fn graph(&self) -> Graph {
        self.0.registry.graph()
    }

    /// The figures of each reaction that is bound now, in binding order.
    pub fn statistics(&self) -> Vec<ReactionStatistics> {
        let reactions = self.0.registry.reactions();
        reactions
            .iter()
            .map(|reaction| ReactionStatistics::of(reaction))
            .collect()
    }

    /// Switches a whole reactor off or on, by its name in the [graph](Self::graph), so that one
    /// module can take over from another.
    ///
    /// While it is off its triggers are dropped and counted. It keeps its state, its queued tasks
    /// still run, and so do its configuration, startup and shutdown reactions.
    pub fn set_reactor_enabled(&self, name: &str, enabled: bool) -> Result<(), UnknownReactor> {
        let registry = &self.0.registry;
        for reaction in registry.set_enabled(name, enabled)? {
            // Another thread may be switching it too. The registry has the last word.
            while reaction.set(
                Switch::ReactorEnabled,
                registry.is_enabled(reaction.reactor.id),
            ) {}
        }
        Ok(())
    }

    /// From now on each [`Failure`](crate::Failure) carries what its task was called with. Every
    /// task then shares its messages until it ends, and copies none.
    pub fn keep_failed_arguments(&self) {
        self.0.keeps_arguments.store(true, Relaxed);
        for reaction in self.0.registry.reactions() {
            reaction.is_attended.store(true, Relaxed);
        }
    }

    /// Installs a reactor now, as a word does that needs one of its own. The inputs that it requires
    /// must have been declared already.
    ///
    /// # Errors
    /// If it would have failed the plant's build, or the plant is gone. The reactor is dropped then.
    pub fn install<R: Reactor>(&self, reactor: R) -> Result<(), BuildError> {
        let registry = &self.0.registry;
        if registry.is_cleared() {
            let name = short_type_name(std::any::type_name::<R>());
            return Err(Problem::plant_is_gone(&name).into());
        }
        let (id, batch) = Reactions::install(self, Source::NONE, reactor);
        (self.0.bind(batch)).inspect_err(|_| registry.remove_reactor(id))
    }

    /// The plant's one `S`, made on first use and dropped after its reactors. It is how the uses of
    /// a word share a thread or a table.
    pub fn service<S: Any + Send + Sync + Default>(&self) -> Arc<S> {
        self.0.registry.service(S::default)
    }

    pub(crate) fn routes(&self) -> &Routes {
        &self.0.routes
    }
}

impl Input for PlantHandle {
    type State = Self;

    fn bind(declaration: &mut Declaration) -> Self {
        declaration.plant().clone()
    }

    fn fetch(plant: &Self, _: &mut Cause) -> Result<Self, DropReason> {
        Ok(plant.clone())
    }
}

impl fmt::Debug for PlantHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PlantHandle").finish_non_exhaustive()
    }
}
