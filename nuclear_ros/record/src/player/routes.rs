//! Where each channel's messages go.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use nuclear_ros_bridge::__private::{Line, Wiretap};
use nuclear_ros_bridge::Direction;
use nuclear_ros_core::{BoxError, Emit, Message, PlantHandle, Priority, Source};
use nuclear_ros_interfaces::RosType;

use crate::format::{self, CDR, key};
use crate::mcap_file::{self, Channel};
use crate::text::printable;
use crate::track::Form;
use crate::{Track, codec};

type Play = Box<dyn Fn(usize, Option<Source>, &[u8]) -> Result<(), BoxError> + Send + Sync>;

/// A track with its emitter, whatever its type.
pub(super) struct Outlet {
    name: String,
    pub(super) priority: Priority,
    is_latched: bool,
    forms: Vec<Form>,
    /// Decodes a payload of the form with this index, and emits it.
    play: Play,
}

impl Outlet {
    pub(super) fn new<T: Message>(track: Track<T>, emit: Emit<T>) -> Self {
        let (forms, decoders): (Vec<_>, Vec<_>) = track.forms.into_iter().unzip();
        Self {
            name: track.name,
            priority: track.priority,
            is_latched: track.is_latched,
            forms,
            play: Box::new(move |form, source, payload| {
                let message = codec::guarded(|| decoders[form](payload))?;
                match source {
                    Some(source) => emit.in_source(source).send(message),
                    None => emit.send(message),
                }
                Ok(())
            }),
        }
    }

    /// The index of the form that reads a channel.
    fn form_of(&self, channel: &Channel) -> Result<usize, String> {
        let encoding = channel.get(key::ENCODING);
        let version = channel.get(key::VERSION).and_then(|it| it.parse().ok());
        let fits = |form: &Form| match *form {
            Form::Enveloped(it) => (encoding, version) == (Some(it.encoding), Some(it.version)),
            Form::Ros(ros_type) => mismatch(channel, ros_type).is_none(),
        };
        let (name, recorded) = (&self.name, version.unwrap_or_default());
        (self.forms.iter().position(fits)).ok_or_else(|| match self.forms[0] {
            Form::Ros(ros_type) => {
                format!(
                    "{channel}: {}",
                    mismatch(channel, ros_type).unwrap_or_default()
                )
            }
            Form::Enveloped(today) if encoding != Some(today.encoding) => format!(
                "it holds {name} as {:.40?}, and this program has it as {:?}",
                encoding.unwrap_or(CDR),
                today.encoding
            ),
            Form::Enveloped(today) => format!(
                "it holds version {recorded} of {name}, and this program has version {}: {}",
                today.version,
                match recorded < today.version {
                    true => "convert the older one with `Track::migrate`",
                    false => "play it with a newer program",
                }
            ),
        })
    }
}

#[derive(Clone, Copy)]
enum Route {
    Track {
        outlet: usize,
        form: usize,
        source: Option<Source>,
    },
    Import,
    Skip,
}

pub(super) struct Routes {
    plant: PlantHandle,
    wiretap: Arc<Wiretap>,
    outlets: Vec<Outlet>,
    known: BTreeMap<u16, (Arc<Channel>, Route)>,
    /// The topics that nothing takes.
    pub(super) skipped: BTreeSet<String>,
}

impl Routes {
    pub(super) fn new(plant: &PlantHandle, outlets: Vec<Outlet>) -> Self {
        let wiretap = plant.service::<Wiretap>();
        wiretap.mute();
        Self {
            plant: plant.clone(),
            wiretap,
            outlets,
            known: BTreeMap::new(),
            skipped: BTreeSet::new(),
        }
    }

    /// Finds a version that cannot be played, and needs no bridge to have opened for that.
    pub(super) fn check(&self, channel: &Channel) -> Result<(), String> {
        let mut outlets = self.outlets.iter();
        let outlet = outlets.find(|outlet| channel.get(key::TRACK) == Some(&outlet.name));
        outlet.map_or(Ok(()), |outlet| outlet.form_of(channel).map(drop))
    }

    /// The priority at which a channel is played, unless it is skipped.
    pub(super) fn priority(&mut self, channel: &Arc<Channel>) -> Result<Option<Priority>, String> {
        Ok(match self.route(channel)? {
            Route::Track { outlet, .. } => Some(self.outlets[outlet].priority),
            // So the plant has dealt with each message before the next, and no queue overflows.
            Route::Import => Some(Priority::Idle),
            Route::Skip => None,
        })
    }

    pub(super) fn is_latched(&mut self, channel: &Arc<Channel>) -> Result<bool, String> {
        Ok(match self.route(channel)? {
            Route::Track { outlet, .. } => self.outlets[outlet].is_latched,
            Route::Import => self.imports(channel).iter().any(|line| line.is_latched()),
            Route::Skip => false,
        })
    }

    pub(super) fn play(&mut self, message: &mcap_file::Message) -> Result<(), String> {
        let (channel, payload) = (&message.channel, &message.payload);
        match self.route(channel)? {
            Route::Track {
                outlet,
                form,
                source,
            } => (self.outlets[outlet].play)(form, source, payload).map_err(|cause| {
                let cause = printable(&cause.to_string());
                format!(
                    "the message of {channel} at {} s cannot be read: {cause}",
                    message.time
                )
            })?,
            Route::Import => (self.imports(channel).iter())
                .filter(|line| mismatch(channel, line.ros_type()).is_none())
                .filter(|line| self.is_copy_for(line, channel))
                .for_each(|line| line.feed(payload)),
            Route::Skip => {}
        }
        Ok(())
    }

    /// Says so if every topic was skipped, since such a replay only seems to have worked.
    pub(super) fn nothing_taken(&self) -> Option<String> {
        let is_skipped = |(_, route): &(_, Route)| matches!(route, Route::Skip);
        (!self.skipped.is_empty() && self.known.values().all(is_skipped)).then(|| {
            let topics = Vec::from_iter(self.skipped.iter().map(String::as_str)).join(", ");
            format!(
                "nothing here takes any of its topics: {}",
                printable(&topics)
            )
        })
    }

    fn route(&mut self, channel: &Arc<Channel>) -> Result<Route, String> {
        let known = self.known.get(&channel.id);
        if let Some((_, route)) = known.filter(|(known, _)| Arc::ptr_eq(known, channel)) {
            return Ok(*route);
        }
        let route = match self.outlets.iter().position(|it| self.plays(it, channel)) {
            Some(outlet) => Route::Track {
                outlet,
                form: self.outlets[outlet].form_of(channel)?,
                source: channel.get(key::SOURCE).map(format::source).transpose()?,
            },
            None => self.route_topic(channel),
        };
        self.known.insert(channel.id, (channel.clone(), route));
        Ok(route)
    }

    fn plays(&self, outlet: &Outlet, channel: &Channel) -> bool {
        match (channel.get(key::TRACK), outlet.forms[0]) {
            (Some(name), _) => name == outlet.name,
            (None, Form::Ros(_)) => channel.topic == Wiretap::resolve(&self.plant, &outlet.name),
            (None, Form::Enveloped(_)) => false,
        }
    }

    fn route_topic(&mut self, channel: &Channel) -> Route {
        // What the plant publishes itself is its output from last time, which it never heard.
        let is_output = |line: &Arc<Line>| {
            line.direction() == Direction::Export && is_same_topic(line, channel, key::EXPORT)
        };
        if channel.get(key::EXPORT).is_some() && self.wiretap.lines().iter().any(is_output) {
            return Route::Skip;
        }
        let imports = self.imports(channel);
        let mut faults = imports.iter().map(|it| mismatch(channel, it.ros_type()));
        if faults.clone().any(|fault| fault.is_none()) {
            return Route::Import;
        }
        match faults.next().flatten() {
            Some(fault) => tracing::warn!("skipping {channel}: {fault}"),
            None => tracing::info!("skipping {channel}, which nothing here takes"),
        }
        self.skipped.insert(channel.topic.clone());
        Route::Skip
    }

    /// Each import of a topic was recorded on a channel of its own. It hears only that one, and an
    /// import that is new since then hears the first.
    fn is_copy_for(&self, line: &Line, channel: &Channel) -> bool {
        let known = self.known.values().map(|(known, _)| known);
        let mut copies =
            known.filter(|it| it.topic == channel.topic && it.get(key::IMPORT_KEY).is_some());
        let own = (copies.clone()).find(|it| it.get(key::IMPORT_KEY) == line.key());
        let chosen = own.or_else(|| copies.next());
        chosen.is_none_or(|it| it.get(key::IMPORT_KEY) == channel.get(key::IMPORT_KEY))
    }

    /// The subscriptions to a channel's topic. They are not kept, since an import can be bound anew.
    fn imports(&self, channel: &Channel) -> Vec<Arc<Line>> {
        let mut lines = self.wiretap.lines();
        lines.retain(|line| {
            line.direction() == Direction::Import
                && is_same_topic(line, channel, key::IMPORT)
                // The player keeps the time.
                && (line.declared().is_some() || line.ros_type().name() != "rosgraph_msgs/msg/Clock")
        });
        lines
    }
}

/// The name that the program gave a topic finds it under another namespace or remapping.
fn is_same_topic(line: &Line, channel: &Channel, key: &str) -> bool {
    line.topic() == channel.topic
        || line
            .declared()
            .is_some_and(|it| channel.get(key) == Some(it))
}

/// Why a channel's messages are not of a ROS type. Old bags have no hash.
fn mismatch(channel: &Channel, wanted: &RosType) -> Option<String> {
    let (name, hash) = (
        wanted.name(),
        channel.get(key::TYPE_HASH).unwrap_or_default(),
    );
    if *channel.type_name != *name {
        Some(format!("it should be {name}"))
    } else if channel.encoding != CDR {
        Some("it is not encoded as CDR".to_owned())
    } else if hash.starts_with("RIHS01_") && hash != wanted.hash() {
        Some(format!("its type hash shows another definition of {name}"))
    } else {
        None
    }
}
