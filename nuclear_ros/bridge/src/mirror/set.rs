//! All the mirrors of a bridge, kept in step with their configuration.

use std::sync::Arc;

use nuclear_ros_config::{ConfigWords, Configuration};
use nuclear_ros_core::{Binder, BoxError, Priority, Problem, Reactions};
use parking_lot::Mutex;

use super::configuration::{File, key_for};
use super::{Declared, Live, Mirror};
use crate::counters::Tally;
use crate::host::Host;
use crate::names::NodeName;
use crate::transport::{Endpoint, Node};
use crate::{Bridge, Direction, Error, Qos, RosArgs, Topic, TopicCounters};

pub(crate) struct Mirrors {
    pub(crate) declared: Vec<Declared>,
    pub(crate) file: String,
    bound: Mutex<Vec<Bound>>,
}

struct Bound {
    key: String,
    declared: Declared,
    settings: Topic,
    tally: Tally,
    live: Option<Live>,
}

/// Checks a topic's settings, and gives its full name.
#[derive(Clone)]
struct Resolver(RosArgs, NodeName);

impl Resolver {
    fn resolve(&self, settings: &Topic) -> Result<String, Error> {
        let topic = self.0.topic_name(&self.1, &settings.name)?;
        let (depth, rate) = (settings.qos.depth, settings.max_rate);
        if !(1..=Qos::MAX_DEPTH).contains(&depth) {
            Err(Error::Depth { topic, depth })
        } else if !(rate == 0.0 || Topic::RATES.contains(&rate)) {
            let rate = rate.to_string();
            Err(Error::Rate { topic, rate })
        } else {
            Ok(topic)
        }
    }
}

impl Mirrors {
    pub(crate) fn new() -> Self {
        Self {
            declared: Vec::new(),
            file: "bridge.yaml".to_owned(),
            bound: Mutex::default(),
        }
    }

    /// Binds every mirror that it can, so that one run reports all mistakes.
    pub(crate) fn install(
        &mut self,
        reactions: &mut Reactions<Bridge>,
        host: &Host,
        counters: &TopicCounters,
    ) {
        let resolver = Resolver(host.args.clone(), host.name.clone());
        let bound = self.bound.get_mut();
        for declared in self.declared.drain(..) {
            match resolver.resolve(&declared.topic) {
                Ok(topic) => {
                    let tally = counters.add(declared.direction, &topic);
                    bound.push(Bound::new(declared, tally, bound));
                }
                Err(error) => reactions.refuse(error),
            }
        }
        if bound.is_empty() {
            return;
        }

        let file = follow(&self.file, bound, &resolver, reactions);
        for mirror in bound {
            let settings = file.as_ref().map(|file| mirror.settings_in(file));
            mirror.settings = settings.unwrap_or_else(|| mirror.declared.topic.clone());
            match mirror.bind(reactions, &*host.node, &resolver, false) {
                Ok(live) => mirror.live = Some(live),
                Err(error) => reactions.refuse(error),
            }
        }
        let flush = |bridge: &Bridge| bridge.mirrors.flush();
        let flush = reactions.on(flush).named("flush").shutdown();
        flush.priority(Priority::Idle);
    }

    fn flush(&self) {
        let bound = self.bound.lock();
        let live = bound.iter().filter_map(|mirror| mirror.live.as_ref());
        live.for_each(|live| (live.flush)());
    }
}

/// Binds the reaction that applies changes to `file`, and returns the present values.
///
/// It is bound ahead of the plant's build, which reads the file at once. So a mirror that the file
/// turns off or moves never shows on its declared topic, and a fault in the file fails the build.
fn follow(
    file: &str,
    mirrors: &[Bound],
    resolver: &Resolver,
    reactions: &mut Reactions<Bridge>,
) -> Option<File> {
    let declared: Vec<_> = mirrors.iter().map(Bound::as_declared).collect();
    let defaults = File::defaults(
        declared
            .iter()
            .map(|(way, key, topic)| (*way, &**key, topic)),
    );

    let accepted = Arc::new(Mutex::new(None));
    let (checked, checker) = (accepted.clone(), resolver.clone());
    let check = move |file: &File| {
        check(file, &declared, &checker).inspect(|()| *checked.lock() = Some(file.clone()))
    };

    let (binder, resolver) = (reactions.binder(), resolver.clone());
    let configure = move |bridge: &Bridge, file: Configuration<File>| -> Result<(), BoxError> {
        let node = &*bridge.host.as_ref().ok_or("the node is not open")?.node;
        let mut bound = bridge.mirrors.bound.lock();
        let change = |mirror: &mut Bound| mirror.change(&file, &binder, node, &resolver);
        // A mirror that fails does not keep the others from changing.
        let results: Vec<_> = bound.iter_mut().map(change).collect();
        results.into_iter().collect()
    };
    let bound = reactions.binder().bind(|reactions| {
        let binding = reactions.on(configure).named("configure").pool(super::POOL);
        let binding = binding.configuration(file).defaults(defaults.leak());
        binding.checked_by(check);
    });
    if let Err(error) = bound {
        for problem in error.problems() {
            match problem {
                Problem::Refused { cause, .. } => reactions.refuse(cause),
                other => reactions.refuse(other),
            }
        }
    }
    accepted.lock().take()
}

fn check(
    file: &File,
    declared: &[(Direction, String, Topic)],
    resolver: &Resolver,
) -> Result<(), String> {
    for direction in [Direction::Export, Direction::Import] {
        let known = || declared.iter().filter(|mirror| mirror.0 == direction);
        for (key, section) in file.sections(direction) {
            let Some((.., topic)) = known().find(|mirror| mirror.1 == *key) else {
                let keys = Vec::from_iter(known().map(|mirror| &*mirror.1)).join(", ");
                return Err(format!("there is no {direction} {key}, only [{keys}]"));
            };
            let resolved = resolver.resolve(&section.applied_to(topic));
            resolved.map_err(|error| format!("{direction}s.{key}: {error}"))?;
        }
    }
    Ok(())
}

impl Bound {
    fn new(declared: Declared, tally: Tally, others: &[Self]) -> Self {
        let is_taken = |key: &str| {
            let mut others = others.iter();
            others.any(|other| other.declared.direction == declared.direction && other.key == key)
        };
        Self {
            key: key_for(&declared.topic.name, is_taken),
            settings: declared.topic.clone(),
            declared,
            tally,
            live: None,
        }
    }

    fn as_declared(&self) -> (Direction, String, Topic) {
        let Declared {
            direction, topic, ..
        } = &self.declared;
        (*direction, self.key.clone(), topic.clone())
    }

    fn settings_in(&self, file: &File) -> Topic {
        let declared = &self.declared.topic;
        let section = file.sections(self.declared.direction).get(&self.key);
        section.map_or_else(|| declared.clone(), |section| section.applied_to(declared))
    }

    fn bind(
        &self,
        reactions: &mut Reactions<Bridge>,
        node: &dyn Node,
        resolver: &Resolver,
        is_replacement: bool,
    ) -> Result<Live, Error> {
        let topic = resolver.resolve(&self.settings)?;
        self.tally.update(|counts| counts.topic.clone_from(&topic));
        let mut endpoint = Endpoint::new(topic, self.declared.ros_type, self.settings.qos);
        endpoint.declared = Some(self.declared.topic.name.clone());
        endpoint.key = Some(self.key.clone());
        let mirror = Mirror {
            node,
            direction: self.declared.direction,
            settings: &self.settings,
            endpoint: endpoint.on_incident(self.tally.counter_of_incidents()),
            tally: &self.tally,
            is_replacement,
        };
        (self.declared.bind)(reactions, &mirror)
    }

    /// Binds the mirror anew if its settings differ, since a reaction's priority and an endpoint's
    /// QoS are fixed for life. If that fails it stays off, and the next change tries again.
    fn change(
        &mut self,
        file: &File,
        binder: &Binder<Bridge>,
        node: &dyn Node,
        resolver: &Resolver,
    ) -> Result<(), BoxError> {
        let settings = self.settings_in(file);
        if settings == self.settings && self.live.is_some() {
            return Ok(());
        }
        self.settings = settings;
        if let Some(live) = self.live.take() {
            drop(live.endpoint);
            live.reaction.unbind();
        }
        self.live = Some(binder.bind(|reactions| self.bind(reactions, node, resolver, true))??);
        Ok(())
    }
}
