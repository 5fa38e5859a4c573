//! A reaction that is being bound, as its words see it.

use super::MessageType;
use super::commit::Draft;
use super::{History, Outbox, Outcome, Outlet, Precondition, ReactorId, Sender, TriggerSource};
use crate::graph::{Edge, Node, Relation};
use crate::reaction::Scope;
use crate::route::Watcher;
use crate::scheduler::Backlog;
use crate::{Emit, Group, Inline, Message, PlantHandle, Pool, Priority, ReactionHandle, Source};
use std::any::Any;
use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

/// A moment in a plant's life that can trigger reactions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Before anything else, so that settings are in place for the first message.
    Setup,
    /// Next, and before any queued task.
    Startup,
    /// After the plant has drained.
    Shutdown,
}

/// A reaction that is being bound. Its parameters declare themselves first, then its result, then
/// the words on the binding line.
pub struct Declaration(pub(crate) Draft);

/// # Context
impl Declaration {
    /// The plant that the reaction is bound in.
    pub fn plant(&self) -> &PlantHandle {
        &self.0.plant
    }

    /// The reactor that the reaction belongs to.
    pub fn reactor(&self) -> ReactorId {
        self.0.reactor.id
    }

    /// The reaction's name, as in `BallDetector::detect`.
    pub fn name(&self) -> String {
        format!("{}::{}", self.0.reactor.name, self.0.name)
    }

    /// The reaction's handle, which works once it is bound.
    pub fn handle(&self) -> ReactionHandle {
        ReactionHandle(self.0.link.clone())
    }

    /// The one `S` of this declaration, for words and inputs that work together.
    pub fn shared<S: Any + Default>(&mut self) -> &mut S {
        let shared = &mut self.0.shared;
        if !shared.iter().any(|value| value.is::<S>()) {
            shared.push(Box::<S>::default());
        }
        let mut values = shared.iter_mut();
        values
            .find_map(|value| value.downcast_mut())
            .expect("it was just added")
    }

    /// Runs `declare` after all words on the binding line, when it can see what they declared.
    pub fn finally(&mut self, declare: impl FnOnce(&mut Self) + 'static) {
        self.0.finally.push_back(Box::new(declare));
    }

    /// Refuses the binding. The plant then fails to build, with the reaction's name and `cause`.
    pub fn refuse(&mut self, cause: impl Display) {
        self.0.refusals.push(cause.to_string());
    }

    /// Runs `check` when every reactor has been installed, or on binding if the plant is built. An
    /// error [refuses](Self::refuse) the binding.
    pub fn check<E: Display>(&mut self, check: impl Fn() -> Result<(), E> + 'static) {
        let check = move || check().map_err(|cause| cause.to_string());
        self.0.checks.push(Box::new(check));
    }

    /// Adds an edge to the plant's [graph](crate::graph).
    pub fn edge(&mut self, relation: Relation, node: Node) {
        let mut known = self.0.edges.iter_mut();
        match known.find(|edge| edge.relation == relation && edge.node == node) {
            Some(edge) => edge.optional &= self.0.optional,
            None => self
                .0
                .edges
                .push(Edge::new(relation, node, self.0.optional)),
        }
    }
}

/// # Messages
impl Declaration {
    /// Triggers the reaction on each `T`. If anything else triggers it too, the history holds the
    /// newest `T`.
    pub fn trigger_on<T: Message>(&mut self) -> History<T> {
        let route = self.0.plant.routes().of::<T>();
        self.edge(Relation::Trigger, Node::message::<T>());
        self.0.require(&route);
        self.0.subscribe(route.clone());
        let message = MessageType::of::<T>();
        if !self.0.optional && !self.0.required_triggers.contains(&message) {
            self.0.required_triggers.push(message);
        }
        History(route)
    }

    /// The message types that trigger the reaction and are not optional.
    pub fn required_triggers(&self) -> &[MessageType] {
        &self.0.required_triggers
    }

    /// Calls `watcher` with each `T` that the reaction's source hears, once it is stored, and
    /// without triggering the reaction. It runs on the emitter's thread, and must not block.
    pub fn watch<T: Message>(&mut self, watcher: impl Fn(&T, &mut Outbox) + Send + Sync + 'static) {
        let route = self.0.plant.routes().of::<T>();
        self.edge(Relation::CoMessage, Node::message::<T>());
        self.0.require(&route);
        self.finally(move |declaration| {
            let source = declaration.0.scope.fixed();
            let watcher = Arc::new(Watcher::new(source, watcher));
            let (watched, added) = (route.clone(), watcher.clone());
            declaration.on_start(move || watched.add_watcher(&added));
            declaration.on_unbind(move || route.remove_watcher(&watcher));
        });
    }

    /// Keeps at least the last `depth` messages of type `T` for the reaction to read.
    pub fn read<T: Message>(&mut self, depth: usize) -> History<T> {
        self.edge(Relation::CoMessage, Node::message::<T>());
        self.retain(depth)
    }

    /// Like [`read`](Self::read), for a type that is already in the graph as a trigger.
    pub fn retain<T: Message>(&mut self, depth: usize) -> History<T> {
        let route = self.0.plant.routes().of::<T>();
        crate::route::AnyRoute::retain(&*route, depth);
        self.0.require(&route);
        History(route)
    }

    /// Runs `declare`, with whatever it reads marked as optional: the plant builds even if nothing
    /// emits that.
    pub fn optionally<R>(&mut self, declare: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.0.optional, true);
        let result = declare(self);
        self.0.optional = outer;
        result
    }

    /// Declares that the reaction emits `T` from a hook or as its result.
    pub fn outlet<T: Message>(&mut self) -> Outlet<T> {
        let route = self.0.plant.routes().of::<T>();
        self.edge(Relation::Emit, Node::message::<T>());
        self.0.emitted.push(route.clone());
        let reactor = self.reactor();
        Outlet { route, reactor }
    }

    /// Declares that the reaction emits `T` from anywhere.
    pub fn emitter<T: Message>(&mut self) -> Emit<T> {
        let sender = Sender {
            reactor: Some(self.reactor()),
            source: self.0.scope.fixed(),
        };
        Emit::new(self.outlet().route, sender)
    }

    /// Makes the reaction work in `source`.
    pub fn set_source(&mut self, source: Source) {
        self.0.scope = Scope::In(source);
    }

    /// Makes each task work in the source of its trigger.
    pub fn follow_trigger_source(&mut self) {
        self.0.scope = Scope::OfTrigger;
    }

    /// Whether each task works in the source of its trigger.
    pub fn follows_trigger_source(&self) -> bool {
        self.0.scope == Scope::OfTrigger
    }
}

/// # Triggers
impl Declaration {
    /// Declares a trigger that the word fires itself. `node` stands for it in the graph.
    pub fn trigger_source(&mut self, node: Node) -> TriggerSource {
        self.edge(Relation::Trigger, node);
        self.0.other_triggers += 1;
        self.timer_source()
    }

    /// Like [`trigger_source`](Self::trigger_source), with a `hook` that is like
    /// [`on_end`](Self::on_end) but hears only of the tasks that this source made.
    pub fn followed_source(
        &mut self,
        node: Node,
        hook: impl Fn(&Outcome, &mut Outbox) + Send + Sync + 'static,
    ) -> TriggerSource {
        let follower = u8::try_from(self.0.hooks.followers.len()).ok();
        if follower.is_none() {
            self.refuse("it has more than 256 sources of triggers");
        }
        self.0.hooks.followers.push(Box::new(hook));
        TriggerSource(self.trigger_source(node).0, follower)
    }

    /// A source for timers and for resuming causes, which is no trigger of its own.
    pub fn timer_source(&self) -> TriggerSource {
        TriggerSource(self.0.link.clone(), None)
    }

    /// Triggers the reaction at a stage of the plant's life, or on binding if `Setup` or `Startup`
    /// is past. A stage triggers it even while its reactor is switched off, and with `Setup` so do
    /// its other triggers, so that its settings stay current.
    pub fn trigger_at(&mut self, stage: Stage) {
        self.0.other_triggers += 1;
        self.0.stages.push(stage);
    }

    /// Triggers the reaction when `pool`, or else the plant, runs out of work. Its own tasks do not
    /// count as work.
    pub fn trigger_when_idle(&mut self, pool: Option<Pool>) {
        self.0.other_triggers += 1;
        self.0.idle_watches.push(pool);
    }

    /// How many message types and other triggers the reaction has so far.
    pub fn triggers(&self) -> usize {
        self.0.subscriptions.len() + self.0.other_triggers
    }

    /// Runs `start` when the plant has run its startup reactions, or on binding if it is running.
    /// It does not run if the reaction has been unbound by then.
    pub fn on_start(&mut self, start: impl FnOnce() + Send + 'static) {
        let reaction = self.handle();
        let start = move || _ = reaction.is_bound().then(start);
        self.0.on_start.push(Box::new(start));
    }

    /// Runs `unbind` when the reaction is unbound, or its plant is dropped.
    pub fn on_unbind(&mut self, unbind: impl FnOnce() + Send + 'static) {
        self.0.hooks.on_unbind.lock().push(Box::new(unbind));
    }

    /// Calls `hook` whenever the reaction comes back on, by its handle or with its reactor. It must
    /// not block, bind or trigger anything.
    pub fn on_enable(&mut self, hook: impl Fn() + Send + Sync + 'static) {
        self.0.hooks.on_enable.push(Box::new(hook));
    }

    /// Binds the reaction disabled.
    pub fn start_disabled(&mut self) {
        self.0.enabled = false;
    }
}

/// # Tasks
impl Declaration {
    /// Adds a condition for making a task.
    pub fn precondition(&mut self, precondition: impl Precondition) {
        self.0.hooks.preconditions.push(Box::new(precondition));
    }

    /// Adds a precondition that is asked before the others, because it must see every trigger.
    pub fn filter(&mut self, filter: impl Precondition) {
        self.0
            .hooks
            .preconditions
            .insert(self.0.filters, Box::new(filter));
        self.0.filters += 1;
    }

    /// Counts the tasks that end later than `deadline` after their creation. The shortest counts.
    pub fn set_deadline(&mut self, deadline: Duration) {
        self.0.deadline = Some(
            self.0
                .deadline
                .map_or(deadline, |other| other.min(deadline)),
        );
    }

    /// Tells `hook` how each task ended, before its preconditions are released.
    pub fn on_outcome(&mut self, hook: impl Fn(&Outcome) + Send + Sync + 'static) {
        self.0.hooks.on_outcome.push(Box::new(hook));
    }

    /// Calls `hook` once for each task that was made, after its preconditions are released, even if
    /// it panicked or never ran. It may fire and emit into the outbox, and must not block.
    pub fn on_end(&mut self, hook: impl Fn(&Outcome, &mut Outbox) + Send + Sync + 'static) {
        self.0.hooks.on_end.push(Box::new(hook));
    }

    /// Lets at most `tasks` wait for each source. A newcomer displaces the oldest.
    pub fn keep_newest(&mut self, tasks: usize) {
        if tasks == 0 {
            self.refuse("it must keep at least one task");
        }
        self.0.backlog = Some(Backlog::DropOldest(tasks));
    }

    /// Keeps the reaction's tasks from overlapping, so that their outputs stay in order.
    pub fn run_one_at_a_time(&mut self) {
        self.0.one_at_a_time = true;
    }

    /// Gives the reaction a priority. Of several, the highest counts.
    pub fn raise_priority(&mut self, priority: Priority) {
        self.0.priority = self.0.priority.max(Some(priority));
    }

    /// The priority so far.
    pub fn priority(&self) -> Priority {
        self.0.priority.unwrap_or_default()
    }

    /// Runs the reaction in `pool`. Two different pools are refused.
    pub fn set_pool(&mut self, pool: Pool) {
        match self.0.pool.replace(pool.clone()) {
            Some(other) if other != pool => {
                let (first, second) = (other.name, pool.name);
                self.refuse(format_args!("it has two pools, {first} and {second}"));
            }
            _ => {}
        }
    }

    /// The pool that a word has chosen so far.
    pub fn pool(&self) -> Option<&Pool> {
        self.0.pool.as_ref()
    }

    /// Makes the reaction's tasks take a place in `group`.
    pub fn join(&mut self, group: Group) {
        if !self.0.groups.contains(&group) {
            self.0.groups.push(group);
        }
    }

    /// Forces or forbids running on the emitter's thread. Both together are refused.
    pub fn set_inline(&mut self, inline: Inline) {
        if self
            .0
            .inline
            .replace(inline)
            .is_some_and(|other| other != inline)
        {
            self.refuse("it cannot be both always and never inline");
        }
    }

    /// Attaches a value that code called from the reaction's tasks can ask for, through
    /// [`CurrentTask`](crate::CurrentTask).
    pub fn attach(&mut self, value: impl Any + Send + Sync) {
        self.0.attachments.push(Arc::new(value));
    }
}
