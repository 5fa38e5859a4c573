//! The reactor that decides.

use super::{Decision, Event, Order, Run};
use crate::DirectorState;
use nuclear_ros_core::extend::{Declaration, Outbox, Output};
use nuclear_ros_core::graph::Node;
use nuclear_ros_core::{BoxError, Clock, Emit, Inline, Priority, Reactions, Reactor};
use std::sync::Arc;

pub(super) struct Director {
    director: Arc<super::Director>,
    /// Only to ask whether anything listens.
    states: Option<Emit<DirectorState>>,
    last_state: Arc<DirectorState>,
}

impl Reactor for Director {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        self.states = Some(reactions.emitter());
        let decide = reactions
            .on(Self::decide)
            .priority(Priority::Realtime)
            .inline(Inline::Never);
        decide.declare(|declaration| {
            let decider = declaration.trigger_handle(Node::event("tasks requested"));
            self.director.decider.get_or_init(|| decider);
        });
        // So that every Start has its Stop.
        reactions
            .on(Self::close)
            .shutdown()
            .priority(Priority::Realtime);
    }
}

impl Director {
    pub(super) fn new(director: Arc<super::Director>) -> Self {
        Self {
            director,
            states: None,
            last_state: Arc::default(),
        }
    }

    fn decide(&mut self) -> (Decision, Option<Arc<DirectorState>>) {
        let mut books = self.director.books();
        let decision = books.decide();
        let wanted = books.machine.changed && self.states.as_ref().is_some_and(Emit::is_heard);
        books.machine.changed &= !wanted;
        let state = wanted.then(|| books.machine.describe());
        let news = state
            .filter(|state| *state != *self.last_state)
            .map(Arc::new);
        (
            decision,
            news.inspect(|state| self.last_state = state.clone()),
        )
    }

    fn close(&mut self) -> (Decision, Option<Arc<DirectorState>>) {
        self.director.books().events.push(Event::Close);
        self.decide()
    }
}

impl Output for Decision {
    type State = (Arc<super::Director>, Clock);

    fn bind(declaration: &mut Declaration) -> Self::State {
        (
            declaration.plant().service(),
            declaration.plant().clock().clone(),
        )
    }

    fn deliver(self, (director, clock): &Self::State, outbox: &mut Outbox) -> Result<(), BoxError> {
        for Order { callee, ticket } in self.orders {
            let run = Run::new(director.clone(), ticket, callee.priority);
            if !callee.trigger.fire_into(run, outbox) && !callee.handle.is_enabled() {
                director.post(Event::Reconsider, Some(outbox));
            }
        }
        for (group, due) in self.timers {
            let (woken, clock) = (director.clone(), clock.clone());
            let wake = move |_, outbox: &mut Outbox| {
                woken.post(Event::Wake(group, clock.timer_time()), Some(outbox));
                None
            };
            director
                .decider
                .get()
                .inspect(|decider| decider.schedule(due, wake));
        }
        Ok(())
    }
}
