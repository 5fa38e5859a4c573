//! Checks a finished declaration, and turns it into a reaction.

use super::MessageType;
use super::{Declaration, Hooks, Stage, TriggerHandle};
use crate::graph::Edge;
use crate::plant::{Problem, StartHook};
use crate::reaction::{Body, Link, Mark, Reaction, Scope, Switch};
use crate::reactor::Instance;
use crate::route::{AnyRoute, Route};
use crate::scheduler::{Access, Backlog, GroupSlot, Placement, Tally};
use crate::statistics::Measurements;
use crate::{Group, Inline, Message, PlantHandle, Pool, Priority, Source, names};
use std::any::Any;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

type LastWord = Box<dyn FnOnce(&mut Declaration)>;
type Check = Box<dyn Fn() -> Result<(), String>>;

/// What the words have declared so far.
pub(crate) struct Draft {
    pub(super) plant: PlantHandle,
    pub(super) reactor: Arc<Instance>,
    pub(crate) name: String,
    pub(super) link: Link,
    access: Access,
    pub(super) scope: Scope,
    pub(super) enabled: bool,

    pub(super) subscriptions: Vec<Arc<dyn AnyRoute>>,
    pub(super) required_triggers: Vec<MessageType>,
    pub(super) other_triggers: usize,
    pub(super) stages: Vec<Stage>,
    pub(super) idle_watches: Vec<Option<Pool>>,
    required: Vec<(&'static str, Arc<dyn AnyRoute>)>,
    pub(super) emitted: Vec<Arc<dyn AnyRoute>>,
    pub(super) edges: Vec<Edge>,
    /// Whether the input that is declaring itself is optional.
    pub(super) optional: bool,

    pub(super) priority: Option<Priority>,
    pub(super) pool: Option<Pool>,
    pub(super) groups: Vec<Group>,
    pub(super) inline: Option<Inline>,
    pub(super) backlog: Option<Backlog>,
    pub(super) one_at_a_time: bool,
    pub(super) deadline: Option<Duration>,

    pub(super) hooks: Hooks,
    /// How many of the preconditions are filters, which come first.
    pub(super) filters: usize,
    pub(super) on_start: Vec<StartHook>,
    pub(super) attachments: Vec<Arc<dyn Any + Send + Sync>>,
    pub(super) shared: Vec<Box<dyn Any>>,
    pub(super) finally: VecDeque<LastWord>,
    pub(super) checks: Vec<Check>,
    pub(super) refusals: Vec<String>,
}

/// Something that a reaction cannot run without, and that other reactors may yet supply.
pub(crate) struct Requirement {
    reaction: Arc<str>,
    need: Need,
}

enum Need {
    Emitter(&'static str, Source, Arc<dyn AnyRoute>),
    Check(Check),
}

impl Requirement {
    pub(crate) fn is_check(&self) -> bool {
        matches!(self.need, Need::Check(_))
    }

    pub(crate) fn unmet(&self) -> Option<Problem> {
        match &self.need {
            Need::Emitter(message, source, route) => {
                (!route.has_emitter(*source)).then(|| Problem::NoEmitter {
                    reaction: self.reaction.to_string(),
                    message: names::short_type_name(message),
                    source: *source,
                })
            }
            Need::Check(check) => Some(Problem::refused(&self.reaction, check().err()?)),
        }
    }
}

impl Draft {
    pub(crate) fn new(
        plant: PlantHandle,
        reactor: Arc<Instance>,
        name: &str,
        access: Access,
    ) -> Self {
        Self {
            scope: Scope::In(reactor.source),
            plant,
            reactor,
            name: name.to_owned(),
            link: Link::default(),
            access,
            enabled: true,
            subscriptions: Vec::new(),
            other_triggers: 0,
            stages: Vec::new(),
            idle_watches: Vec::new(),
            required: Vec::new(),
            emitted: Vec::new(),
            edges: Vec::new(),
            optional: false,
            priority: None,
            pool: None,
            groups: Vec::new(),
            inline: None,
            backlog: None,
            one_at_a_time: false,
            deadline: None,
            filters: 0,
            required_triggers: Vec::new(),
            hooks: Hooks::default(),
            on_start: Vec::new(),
            attachments: Vec::new(),
            shared: Vec::new(),
            finally: VecDeque::new(),
            checks: Vec::new(),
            refusals: Vec::new(),
        }
    }

    pub(super) fn require<T: Message>(&mut self, route: &Arc<Route<T>>) {
        if !self.optional && self.required.iter().all(|(_, known)| !is(known, &**route)) {
            self.required.push((T::name(), route.clone()));
        }
    }

    pub(super) fn subscribe(&mut self, route: Arc<dyn AnyRoute>) {
        if !self.subscriptions.iter().any(|known| is(known, &*route)) {
            self.subscriptions.push(route);
        }
    }

    fn place(&mut self) -> Result<Placement, String> {
        let plant = &self.plant.0;
        let priority = self.priority.unwrap_or_default();
        let pool = match &self.pool {
            Some(pool) => plant.pool(pool)?,
            None => plant.standard_pool(priority),
        };
        let groups = self.groups.iter().map(|group| plant.registry.group(group));
        let mut groups = groups.collect::<Result<Vec<_>, _>>()?;
        if self.one_at_a_time && self.access == Access::Shared {
            groups.push(GroupSlot::new(1));
        }
        let unlimited = Backlog::DropNewcomer(plant.settings.queue_limit);
        Ok(Placement {
            priority,
            pool,
            reactor: self.reactor.slot.clone(),
            gate: self.reactor.slot.gate.clone(),
            access: self.access,
            needs_only_the_gate: groups.is_empty() && self.idle_watches.is_empty(),
            groups: groups.into(),
            inline: self.inline,
            backlog: self.backlog.unwrap_or(unlimited),
            is_work: self.idle_watches.is_empty(),
            lane: Tally::default(),
            spareable: Default::default(),
        })
    }

    /// Resolves the pools that the reaction watches, to a hook that starts watching them.
    fn watch_idle(&mut self) -> Result<(), String> {
        for pool in &self.idle_watches {
            let plant = self.plant.clone();
            let pool = pool.as_ref().map(|pool| plant.0.pool(pool)).transpose()?;
            let reaction = TriggerHandle(self.link.clone(), None);
            let watch = move || plant.0.scheduler.watch_idle(pool.as_deref(), reaction);
            self.on_start.push(Box::new(watch));
        }
        Ok(())
    }
}

fn is(route: &Arc<dyn AnyRoute>, other: &dyn AnyRoute) -> bool {
    std::ptr::addr_eq(Arc::as_ptr(route), other)
}

/// A reaction that is ready to go live once its requirements are known to be met.
pub(crate) struct Committed {
    pub(crate) reaction: Arc<Reaction>,
    pub(crate) requirements: Vec<Requirement>,
    pub(crate) on_start: Vec<StartHook>,
}

impl Declaration {
    pub(crate) fn commit(mut self, body: Box<dyn Body>) -> Result<Committed, Vec<Problem>> {
        while let Some(declare) = self.0.finally.pop_front() {
            declare(&mut self);
        }
        let name: Arc<str> = self.name().into();
        let triggers = self.trigger_count();
        let mut draft = self.0;

        // Declared even if the binding is refused, or each reader would be blamed as well.
        for route in &draft.emitted {
            route.declare_emitter(draft.scope.fixed());
        }
        let placement = draft.watch_idle().and_then(|()| draft.place());
        let placement = match placement {
            Ok(placement) if draft.refusals.is_empty() && triggers > 0 => placement,
            placement => {
                let causes = draft.refusals.into_iter().chain(placement.err());
                let mut problems: Vec<_> =
                    causes.map(|cause| Problem::refused(&name, cause)).collect();
                if problems.is_empty() {
                    let reaction = name.to_string();
                    problems.push(Problem::NoTrigger { reaction });
                }
                draft.hooks.unbind();
                return Err(problems);
            }
        };

        // When something else triggers the reaction, each `Trigger` passes the newest message.
        if triggers > 1 {
            draft.subscriptions.iter().for_each(|route| route.retain(1));
        }
        let emitter = |(message, route)| Need::Emitter(message, draft.scope.fixed(), route);
        let emitters = draft.required.into_iter().map(emitter);
        let needs = emitters.chain(draft.checks.into_iter().map(Need::Check));
        let requirement = |need| Requirement {
            reaction: name.clone(),
            need,
        };
        let requirements = needs.map(requirement).collect();
        let reaction = Arc::new(Reaction {
            id: draft.plant.0.registry.next_reaction_id(),
            name,
            reactor: draft.reactor,
            plant: draft.plant.0,
            placement,
            scope: draft.scope,
            inputs: body.inputs(),
            body,
            is_attended: (draft.hooks.follow_tasks() || !draft.stages.is_empty()).into(),
            hooks: draft.hooks,
            subscriptions: draft.subscriptions,
            follows_reactor: !draft.stages.contains(&Stage::Setup),
            stages: draft.stages,
            edges: draft.edges,
            attachments: draft.attachments,
            state: Default::default(),
            drops: Default::default(),
            failures: Default::default(),
            measurements: Measurements::new(draft.deadline),
        });
        let is_particular = !reaction.hooks.preconditions.is_empty()
            || reaction.scope != Scope::In(Source::NONE)
            || reaction.placement.inline == Some(Inline::Always);
        reaction.mark(Mark::Particular, is_particular);
        reaction.set(Switch::Enabled, draft.enabled);
        draft.link.connect(&reaction);
        Ok(Committed {
            reaction,
            requirements,
            on_start: draft.on_start,
        })
    }
}
