//! The node's parameters: every value of the plant's configuration, and a few of the node's own.

// `overrides` reads the command line, with rcl's rules for a `scalar`, and `presets` gives that to
// the configuration. `services` and `events` show the result to ROS, as the types in `values`.
mod events;
mod overrides;
mod own;
mod presets;
mod scalar;
mod services;
mod values;

use std::collections::BTreeMap;
use std::sync::Arc;

use nuclear_ros_config::__private::written::Node;
use nuclear_ros_config::{Settings, Value};
use nuclear_ros_core::{PlantHandle, Reactions};
use parking_lot::Mutex;

use self::events::Events;
pub(crate) use self::overrides::Overrides;
use self::own::Own;
use crate::host::Host;
use crate::names::NodeName;
use crate::{Bridge, Error, RosArgs};

/// The origin of a value that another node has set.
const SET_BY: &str = "set_parameters";

pub(crate) struct Parameters {
    settings: Settings,
    own: Mutex<BTreeMap<String, Own>>,
    /// What the command line gives this node, less what its own parameters have taken.
    overrides: Mutex<BTreeMap<String, Node>>,
    events: Arc<Events>,
    /// Keeps the parts of one change together.
    setting: Mutex<()>,
}

/// One parameter, as it is now.
struct Parameter {
    value: Value,
    description: String,
    is_read_only: bool,
}

impl Parameters {
    pub(crate) fn new(args: &RosArgs, node: &NodeName, plant: &PlantHandle) -> Arc<Self> {
        if args.overrides().all_miss(node) {
            tracing::warn!("all the parameters given are for other nodes: this one is {node}");
        }
        Arc::new(Self {
            settings: Settings::of(plant),
            own: Mutex::default(),
            overrides: Mutex::new(args.overrides().of(node)),
            events: Arc::new(Events::new(node, plant)),
            setting: Mutex::default(),
        })
    }

    /// Gives the command line's values to the configuration, and offers all parameters to ROS.
    pub(crate) fn serve(
        self: &Arc<Self>,
        host: &Arc<Host>,
        reactions: &mut Reactions<Bridge>,
    ) -> Result<(), Error> {
        let overrides = std::mem::take(&mut *self.overrides.lock());
        let given = Vec::from_iter(overrides.keys().cloned());
        presets::preset(&self.settings, overrides)
            .map_err(|error| Error::Parameter(error.to_string()))?;

        let events = self.events.clone();
        self.settings.on_change(move |changed, removed| {
            let changed = changed
                .iter()
                .map(|setting| (&setting.name, &setting.value));
            events.announce(changed, removed);
        });
        let parameters = self.clone();
        self.events.bind(host, reactions, move || {
            parameters.warn_of_unused(&given);
            let all = parameters.all();
            parameters.events.announce(all.iter(), &[]);
        })?;
        services::bind(self, host, reactions)
    }

    /// ROS ignores them, since a file may serve many nodes. A slip of the pen looks the same.
    fn warn_of_unused(&self, given: &[String]) {
        const MOST_SHOWN: usize = 10;
        let all = self.all();
        let is_used = |name: &String| {
            let section = format!("{name}.");
            let next = all.range(section.clone()..).next();
            all.contains_key(name) || next.is_some_and(|(key, _)| key.starts_with(&section))
        };
        let unused = Vec::from_iter(given.iter().filter(|name| !is_used(name)));
        if !unused.is_empty() {
            let (count, shown) = (unused.len(), &unused[..unused.len().min(MOST_SHOWN)]);
            tracing::warn!(
                "ignoring {count} of the parameters given, which this node does not have: {shown:?}"
            );
        }
    }

    fn all(&self) -> BTreeMap<String, Value> {
        let settings = self.settings.list().into_iter();
        let mut all = BTreeMap::from_iter(settings.map(|setting| (setting.name, setting.value)));
        let own = self.own.lock();
        all.extend(
            own.iter()
                .map(|(name, own)| (name.clone(), own.value.clone())),
        );
        all
    }

    fn get(&self, name: &str) -> Option<Parameter> {
        if let Some(own) = self.own.lock().get(name) {
            return Some(Parameter {
                value: own.value.clone(),
                description: own.description.to_owned(),
                is_read_only: own.on_change.is_none(),
            });
        }
        self.settings.get(name).map(|setting| Parameter {
            value: setting.value,
            description: format!("From {}", setting.origin),
            is_read_only: false,
        })
    }

    /// Sets all of them, or none and says why.
    fn set(&self, values: Vec<(String, Value)>) -> Result<(), String> {
        let _whole = self.setting.lock();
        let (mut own_values, mut configured) = (Vec::new(), Vec::new());
        for (name, value) in values {
            let Some(mut own) = self.own.lock().get(&name).cloned() else {
                let value = self.fit(&name, value)?;
                configured.push((name, value));
                continue;
            };
            let on_change = own.on_change.clone();
            let on_change = on_change
                .ok_or_else(|| format!("{name} is read-only: give it at start-up, with `-p`"))?;
            own.value = (own.conform)(&value)
                .map_err(|expected| format!("{name} must be {expected}, found {value}"))?;
            own_values.push((name, own, on_change));
        }
        // What the node's own have done can be undone, so they go first.
        let mut done = 0;
        let result = own_values.iter().try_for_each(|(name, own, on_change)| {
            on_change(own.value.clone()).map_err(|error| format!("cannot set {name}: {error}"))?;
            done += 1;
            Ok(())
        });
        let result = result.and_then(|()| match configured.is_empty() {
            true => Ok(()),
            false => (self.settings.set(SET_BY, configured)).map_err(|it| it.cause().to_owned()),
        });
        if result.is_err() {
            for (name, _, on_change) in &own_values[..done] {
                let old = self.own.lock()[name].value.clone();
                _ = on_change(old);
            }
            return result;
        }
        for (name, own, _) in &own_values {
            self.own.lock().insert(name.clone(), own.clone());
        }
        let changed = own_values.iter().map(|(name, own, _)| (name, &own.value));
        self.events.announce(changed, &[]);
        Ok(())
    }

    /// Settles what the struct cannot, because it does not know that the value came through ROS.
    fn fit(&self, name: &str, value: Value) -> Result<Value, String> {
        match (self.settings.get(name).map(|setting| setting.value), value) {
            (None, Value::Null) => Err(format!("there is no parameter {name}")),
            (Some(Value::List(_)), Value::String(yaml)) => yaml
                .parse()
                .map_err(|error| format!("{name} must be a list; {error}")),
            // The client has already lost its spelling: `1.10` would become "1.1", and `on` "true".
            (Some(old), new)
                if values::is_text(&old) && !values::is_text(&new) && !is_nothing(&new) =>
            {
                Err(format!("{name} holds text, found {new}: put it in quotes"))
            }
            (_, value) => Ok(value),
        }
    }
}

fn is_nothing(value: &Value) -> bool {
    *value == Value::Null || *value == Value::List(Vec::new())
}
