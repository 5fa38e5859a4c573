//! Runs the machine in a plant.
//!
//! Whatever happens to a provider or a root task becomes an event. One urgent reaction takes the
//! events, and triggers the providers that the machine names. It has no thread of its own, so a
//! worker goes from provider to decision to provider without a wake-up.

mod line;
mod reactor;
mod run;

pub(crate) use run::Run;

use crate::machine::{Action, Answer, GroupId, Machine, ProviderId, Request, Ticket};
use crate::words::Conditions;
use line::{Line, Order};
use nuclear_ros_core::extend::{Declaration, Outbox, TriggerHandle};
use nuclear_ros_core::graph::Node;
use nuclear_ros_core::{Priority, ReactionHandle, Time};
use std::any::TypeId;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// A plant's Director.
#[derive(Default)]
pub(crate) struct Director {
    books: Mutex<Books>,
    installed: OnceLock<()>,
    /// Triggers the reaction that decides.
    decider: OnceLock<TriggerHandle>,
}

#[derive(Default)]
pub(crate) struct Books {
    pub(crate) machine: Machine,
    pub(crate) conditions: Conditions,
    groups: HashMap<TypeId, GroupId>,
    /// By group.
    lines: Vec<Line>,
    /// By provider.
    providers: Vec<Arc<Callee>>,
    events: Vec<Event>,
    /// Whether a decision is on its way, and will see any event that is added.
    deciding: bool,
}

/// A reaction that the Director triggers.
pub(crate) struct Callee {
    pub(crate) trigger: TriggerHandle,
    pub(crate) handle: ReactionHandle,
    pub(crate) priority: Priority,
}

pub(crate) enum Event {
    RequestRoot(Request),
    WithdrawRoot(GroupId),
    /// The plant is shutting down.
    Close,
    Answer(Ticket, Answer),
    /// A condition or the set of providers has changed.
    Reconsider,
    /// A group's timer has fired, and the time is this.
    Wake(GroupId, Time),
    /// A run has ended that others of its group were held back for.
    Resume(GroupId),
}

/// What a decision leaves to do once the books are unlocked.
#[derive(Default)]
pub(crate) struct Decision {
    orders: Vec<Order>,
    timers: Vec<(GroupId, Time)>,
}

impl Director {
    /// The Director of the declaration's plant, which the first call installs.
    pub(crate) fn of(declaration: &mut Declaration) -> Arc<Self> {
        let director = declaration.plant().service::<Self>();
        director.installed.get_or_init(|| {
            let installed = declaration
                .plant()
                .install(reactor::Director::new(director.clone()));
            installed.unwrap_or_else(|error| declaration.refuse(error));
        });
        director
    }

    pub(crate) fn books(&self) -> MutexGuard<'_, Books> {
        self.books.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The group of the task type `T`, and its node in the graph.
    pub(crate) fn group<T: 'static>(&self) -> (GroupId, Node) {
        let node = Node::of_type::<T>("task");
        let Books {
            machine,
            groups,
            lines,
            ..
        } = &mut *self.books();
        let group = groups.entry(TypeId::of::<T>()).or_insert_with(|| {
            lines.push(Line::default());
            machine.add_group(node.name().to_owned())
        });
        (*group, node)
    }

    /// Asks for a decision on `event`. With an outbox, that can be handed over.
    pub(crate) fn post(&self, event: Event, outbox: Option<&mut Outbox>) {
        let mut books = self.books();
        books.events.push(event);
        self.call_decider(books, outbox);
    }

    fn call_decider(&self, mut books: MutexGuard<'_, Books>, outbox: Option<&mut Outbox>) {
        if books.events.is_empty() || std::mem::replace(&mut books.deciding, true) {
            return;
        }
        drop(books);
        let fired = self.decider.get().is_some_and(|decider| match outbox {
            Some(outbox) => decider.fire_into((), outbox),
            None => decider.fire(),
        });
        if !fired {
            self.books().deciding = false;
        }
    }
}

impl Books {
    pub(crate) fn add_provider(
        &mut self,
        provider: crate::machine::Provider,
        callee: Callee,
    ) -> ProviderId {
        self.providers.push(Arc::new(callee));
        self.machine.add_provider(provider)
    }

    pub(crate) fn line(&mut self, group: GroupId) -> &mut Line {
        &mut self.lines[group]
    }

    fn decide(&mut self) -> Decision {
        self.deciding = false;
        let mut decision = Decision::default();
        let Self {
            machine,
            lines,
            providers,
            events,
            ..
        } = self;
        let is_enabled = |provider: ProviderId| providers[provider].handle.is_enabled();
        for event in events.drain(..) {
            match event {
                Event::RequestRoot(request) => machine.request_root(request, &is_enabled),
                Event::WithdrawRoot(group) => machine.withdraw_root(group, &is_enabled),
                Event::Close => machine.close(),
                Event::Answer(ticket, answer) => machine.answer(&ticket, answer, &is_enabled),
                Event::Reconsider => machine.reconsider(&is_enabled),
                Event::Wake(group, now) => {
                    lines[group].timer = None;
                    machine.wake(group, now);
                }
                Event::Resume(group) => lines[group].resume(&mut decision.orders),
            }
            decision.orders.reserve(machine.actions.len());
            for action in machine.actions.drain(..) {
                let orders = &mut decision.orders;
                match action {
                    Action::Start(ticket) | Action::Stop(ticket) => {
                        lines[ticket.group].transition(&ticket, orders);
                    }
                    Action::Provide(provider, ticket) => {
                        let callee = providers[provider].clone();
                        lines[ticket.group].submit(Order { callee, ticket }, orders);
                    }
                    // One timer serves a group, however often its provider moves its wait on.
                    Action::Wait(group, due) if lines[group].timer.is_none_or(|set| due < set) => {
                        lines[group].timer = Some(due);
                        decision.timers.push((group, due));
                    }
                    Action::Wait(..) => {}
                }
            }
        }
        decision
    }
}
