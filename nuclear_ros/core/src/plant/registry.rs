//! The reactors, reactions, groups and services of a plant. No task or emit looks here.

use super::{StartHook, UnknownReactor};
use crate::extend::{Committed, ReactorId};
use crate::graph::{Edge, Graph, ReactionNode, ReactorNode};
use crate::reaction::{Mark, Reaction, Switch, contain};
use crate::reactor::Instance;
use crate::scheduler::{GroupSlot, Guarded, ReactorSlot};
use crate::statistics::Observation;
use crate::sync::{Mutex, Patience};
use crate::{Group, Source};
use std::any::{Any, TypeId};
use std::collections::{BTreeMap, HashMap};
use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

type Erased = Arc<dyn Any + Send + Sync>;

#[derive(Default)]
pub(crate) struct Registry(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    reactors: Vec<Installed>,
    /// How many reactors have asked for each name.
    namesakes: HashMap<String, usize>,
    reactions: BTreeMap<u64, Arc<Reaction>>,
    reaction_ids: u64,
    groups: HashMap<&'static str, Arc<GroupSlot>>,
    services: Vec<(TypeId, Erased)>,
    start_hooks: Vec<StartHook>,
    started: bool,
    draining: bool,
    cleared: bool,
}

struct Installed {
    instance: Arc<Instance>,
    /// `None` if its installation failed. The entry stays, since ids are positions.
    state: Option<Erased>,
    edges: Vec<Edge>,
    enabled: bool,
}

impl Installed {
    fn is_present(&self) -> bool {
        self.state.is_some()
    }
}

fn index(reactor: ReactorId) -> usize {
    reactor.0.get() as usize - 1
}

impl Registry {
    pub(crate) fn add_reactor<R: Send + 'static>(
        &self,
        type_name: &str,
        source: Source,
        reactor: R,
    ) -> (Arc<Instance>, Arc<Guarded<R>>) {
        let slot = Arc::new(ReactorSlot::default());
        let state = Arc::new(Guarded::new(slot.gate.clone(), reactor));
        (
            self.add_instance(type_name, source, slot, state.clone()),
            state,
        )
    }

    fn add_instance(
        &self,
        type_name: &str,
        source: Source,
        slot: Arc<ReactorSlot>,
        state: Erased,
    ) -> Arc<Instance> {
        let mut entries = self.0.lock();
        let mut name = source
            .name()
            .map_or(String::new(), |source| format!("{source}/"));
        name += type_name;
        let namesakes = entries.namesakes.entry(name.clone()).or_default();
        *namesakes += 1;
        if *namesakes > 1 {
            name = format!("{name}#{namesakes}");
        }
        let instance = Arc::new(Instance {
            id: ReactorId(NonZeroU32::MIN.saturating_add(entries.reactors.len() as u32)),
            name: name.into(),
            source,
            slot,
        });
        entries.reactors.push(Installed {
            instance: instance.clone(),
            state: Some(state),
            edges: Vec::new(),
            enabled: true,
        });
        instance
    }

    /// Drops a reactor that has no reactions, and frees its name unless a later namesake has one.
    pub(super) fn remove_reactor(&self, reactor: ReactorId) {
        let mut entries = self.0.lock();
        let Some(installed) = entries.reactors.get_mut(index(reactor)) else {
            return;
        };
        installed.enabled = false;
        let (state, name) = (installed.state.take(), installed.instance.name.clone());
        let (asked_for, number) = name.rsplit_once('#').unwrap_or((&name, "1"));
        if let Some(namesakes) = entries.namesakes.get_mut(asked_for)
            && number.parse() == Ok(*namesakes)
        {
            *namesakes -= 1;
        }
        drop(entries);
        contain(&format!("dropping {name}"), || drop(state));
    }

    pub(super) fn is_cleared(&self) -> bool {
        self.0.lock().cleared
    }

    pub(crate) fn add_edge(&self, reactor: ReactorId, edge: Edge) {
        let mut entries = self.0.lock();
        if let Some(Installed { edges, .. }) = entries.reactors.get_mut(index(reactor))
            && !edges.contains(&edge)
        {
            edges.push(edge);
        }
    }

    pub(crate) fn next_reaction_id(&self) -> u64 {
        let mut entries = self.0.lock();
        entries.reaction_ids += 1;
        entries.reaction_ids
    }

    /// Subscribes a reaction. Returns its start hooks if the plant has started, and else keeps them.
    pub(super) fn add(&self, committed: Committed) -> Option<Vec<StartHook>> {
        let reaction = committed.reaction;
        let mut entries = self.0.lock();
        // Checked under the lock that `remove` takes, so that an unbind cannot slip in between.
        if entries.cleared || !reaction.is_bound() {
            drop(entries);
            reaction.unbind();
            return None;
        }
        let reactor_enabled = entries.reactors[index(reaction.reactor.id)].enabled;
        reaction.set(
            Switch::ReactorEnabled,
            reactor_enabled || !reaction.follows_reactor,
        );
        reaction.mark(Mark::Draining, entries.draining);
        reaction.set_measured(reaction.plant.observation.is_on());
        if reaction.plant.keeps_arguments.load(Relaxed) {
            reaction.is_attended.store(true, Relaxed);
        }
        for route in &reaction.subscriptions {
            route.listeners().subscribe(&reaction);
        }
        entries.reactions.insert(reaction.id, reaction);
        if entries.started {
            return Some(committed.on_start);
        }
        entries.start_hooks.extend(committed.on_start);
        None
    }

    pub(crate) fn remove(&self, reaction: &Reaction) {
        let removed = self.0.lock().reactions.remove(&reaction.id);
        drop(removed);
    }

    /// Returns the reactions so far and their start hooks. Later ones start as they are added.
    pub(super) fn start(&self) -> (Vec<Arc<Reaction>>, Vec<StartHook>) {
        let mut entries = self.0.lock();
        entries.started = true;
        let reactions = entries.reactions.values().cloned().collect();
        (reactions, std::mem::take(&mut entries.start_hooks))
    }

    /// In binding order.
    pub(crate) fn reactions(&self) -> Vec<Arc<Reaction>> {
        self.0.lock().reactions.values().cloned().collect()
    }

    pub(crate) fn group(&self, group: &Group) -> Result<Arc<GroupSlot>, String> {
        let (name, wanted) = (group.display_name(), group.concurrency);
        if wanted == 0 {
            return Err(format!("group {name} must let at least one task run"));
        }
        let mut entries = self.0.lock();
        let slot = entries.groups.entry(group.name);
        let slot = slot.or_insert_with(|| GroupSlot::new(wanted));
        match slot.capacity {
            capacity if capacity == wanted => Ok(slot.clone()),
            other => Err(format!(
                "group {name} lets {wanted} tasks run here, and {other} elsewhere"
            )),
        }
    }

    pub(super) fn service<S: Any + Send + Sync>(&self, make: impl FnOnce() -> S) -> Arc<S> {
        let mut entries = self.0.lock();
        let known = entries
            .services
            .iter()
            .find(|(id, _)| *id == TypeId::of::<S>());
        if let Some(Ok(service)) = known.map(|(_, service)| service.clone().downcast()) {
            return service;
        }
        let service = Arc::new(make());
        if !entries.cleared {
            entries.services.push((TypeId::of::<S>(), service.clone()));
        }
        service
    }

    /// The names of the reactors that `chosen` accepts.
    pub(super) fn reactor_names(&self, chosen: impl Fn(&Instance) -> bool) -> Vec<Arc<str>> {
        let entries = self.0.lock();
        let instances = entries.reactors.iter().map(|reactor| &reactor.instance);
        let chosen = instances.filter(|instance| chosen(instance));
        chosen.map(|instance| instance.name.clone()).collect()
    }

    /// Makes every reaction, now and later, ask whether the plant still accepts its tasks.
    pub(super) fn mark_draining(&self) {
        let mut entries = self.0.lock();
        entries.draining = true;
        entries
            .reactions
            .values()
            .for_each(|reaction| reaction.mark(Mark::Draining, true));
    }

    /// Tells every reaction whether to time its tasks.
    pub(crate) fn update_measuring(&self, observation: &Observation) {
        let entries = self.0.lock();
        let measured = observation.is_on();
        entries
            .reactions
            .values()
            .for_each(|reaction| reaction.set_measured(measured));
    }

    /// Records the reactor's new state, and returns the reactions that must follow it.
    pub(super) fn set_enabled(
        &self,
        name: &str,
        enabled: bool,
    ) -> Result<Vec<Arc<Reaction>>, UnknownReactor> {
        let Entries {
            reactors,
            reactions,
            ..
        } = &mut *self.0.lock();
        let is_named = |each: &&mut Installed| each.is_present() && *each.instance.name == *name;
        let Some(reactor) = reactors.iter_mut().find(is_named) else {
            let present = reactors.iter().filter(|each| each.is_present());
            return Err(UnknownReactor {
                name: name.to_owned(),
                known: present.map(|each| each.instance.name.to_string()).collect(),
            });
        };
        reactor.enabled = enabled;
        let follows =
            |each: &&Arc<Reaction>| each.reactor.id == reactor.instance.id && each.follows_reactor;
        Ok(reactions.values().filter(follows).cloned().collect())
    }

    pub(super) fn is_enabled(&self, reactor: ReactorId) -> bool {
        let entries = self.0.lock();
        entries
            .reactors
            .get(index(reactor))
            .is_some_and(|reactor| reactor.enabled)
    }

    pub(super) fn graph(&self) -> Graph {
        let entries = self.0.lock();
        let node = |reactor: &Installed| ReactorNode {
            name: reactor.instance.name.to_string(),
            reactions: Vec::new(),
            edges: reactor.edges.clone(),
        };
        let mut reactors: Vec<_> = entries.reactors.iter().map(node).collect();
        for reaction in entries.reactions.values() {
            reactors[index(reaction.reactor.id)]
                .reactions
                .push(ReactionNode {
                    name: reaction.name.to_string(),
                    priority: reaction.placement.priority,
                    pool: reaction.placement.pool.settings.name.to_string(),
                    edges: reaction.edges.clone(),
                });
        }
        let mut installed = entries.reactors.iter();
        reactors.retain(|_| installed.next().is_some_and(Installed::is_present));
        Graph { reactors }
    }

    /// Drops the reactions, then the reactors from last to first, then the services.
    pub(super) fn clear(&self) {
        let cleared = Entries {
            cleared: true,
            ..Entries::default()
        };
        let entries = std::mem::replace(&mut *self.0.lock(), cleared);
        drop(entries.start_hooks);
        for reaction in entries.reactions.into_values() {
            reaction.unbind();
        }
        let mut patience = Patience::new();
        for reactor in entries.reactors.into_iter().rev() {
            let Some(state) = reactor.state else { continue };
            // Or a thread that is emitting would drop it: late, and perhaps to join that very thread.
            patience.wait_until(|| Arc::strong_count(&state) == 1);
            let name = &reactor.instance.name;
            contain(&format!("dropping {name}"), || drop(state));
        }
    }
}
