//! `shutdown`, `Stopping` and `ReadyToStop`: the two phases of a shutdown.

use crate::extend::{Declaration, Outbox, Output, ReactorId, Stage};
use crate::graph::{Node, Relation};
use crate::{Binding, BoxError, Message, PlantHandle};

impl Binding<'_> {
    /// Runs once, when the plant has drained.
    ///
    /// Shutdown reactions run one by one, by priority and then in binding order. What one emits is
    /// handled before the next starts.
    pub fn shutdown(self) -> Self {
        self.declare(|declaration| {
            declaration.edge(Relation::Trigger, Node::event("shutdown"));
            declaration.trigger_at(Stage::Shutdown);
        })
    }
}

/// Emitted once when a shutdown is asked for.
///
/// The plant then runs as usual, until every reactor that
/// [asked for time](crate::Reactions::delay_shutdown) has returned [`ReadyToStop`] or used its time.
/// After that, timers and `always` loops stop, queued tasks drain, and the
/// [`shutdown`](Binding::shutdown) reactions run.
///
/// ```
/// # use nuclear_ros::{Message, Reactions, Reactor, ReadyToStop, Stopping, Trigger};
/// # use std::time::Duration;
/// # #[derive(Message)] struct SitDown;
/// # #[derive(Message)] struct Seated;
/// # struct Posture;
/// impl Reactor for Posture {
///     fn install(&mut self, reactions: &mut Reactions<Self>) {
///         reactions.delay_shutdown(Duration::from_secs(3));
///         reactions.on(|_: &Self, _: Trigger<Stopping>| SitDown);
///         reactions.on(|_: &Self, _: Trigger<Seated>| ReadyToStop);
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Stopping;

impl Message for Stopping {
    fn as_debug(&self) -> Option<&dyn std::fmt::Debug> {
        Some(self)
    }
}

/// Returned from a reaction, says that its reactor needs no more of the time that it asked for. It
/// has no effect before [`Stopping`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ReadyToStop;

impl Output for ReadyToStop {
    type State = (PlantHandle, ReactorId);

    fn bind(declaration: &mut Declaration) -> Self::State {
        (declaration.plant().clone(), declaration.reactor())
    }

    fn deliver(self, (plant, reactor): &Self::State, _: &mut Outbox) -> Result<(), BoxError> {
        plant.0.ready_to_stop(*reactor);
        Ok(())
    }
}
