//! `/tf` and `/tf_static`, out and in.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use nuclear_ros_core::graph::{Node, Relation};
use nuclear_ros_core::{BoxError, Message, Priority, ReactionHandle, Reactions, Trigger};
use nuclear_ros_interfaces::msg::geometry_msgs::TransformStamped;
use nuclear_ros_interfaces::msg::tf2_msgs::TFMessage;
use parking_lot::Mutex;

use super::{Inlet, Outlet, Refusals, optional};
use crate::host::Host;
use crate::mirror::{Inputs, POOL};
use crate::transforms::Kind;
use crate::{Bridge, Conversion, Error, Qos, Transforms};

/// The depth of tf2_ros's profiles.
const DEPTH: usize = 100;

impl Kind {
    fn topic(self) -> &'static str {
        match self {
            Self::Moving => "/tf",
            Self::Static => "/tf_static",
        }
    }

    fn qos(self, latched_depth: usize) -> Qos {
        match self {
            Self::Moving => Qos::reliable(DEPTH),
            Self::Static => Qos::reliable(latched_depth).latched(),
        }
    }
}

/// What the bridge was asked to do with transforms, and then the endpoints that do it.
#[derive(Default)]
pub(super) struct Tf {
    imports: bool,
    fixed: Vec<TransformStamped>,
    exports: Vec<(Kind, Box<Bind>)>,
    inlets: Vec<Inlet>,
    broadcasters: Vec<Arc<Broadcaster>>,
}

type Bind = dyn FnOnce(Arc<Broadcaster>, &mut Reactions<Bridge>) -> ReactionHandle + Send + Sync;

impl Bridge {
    /// Publishes the transforms that `convert` finds in each message `M` on `/tf`. If one of them
    /// is [invalid](crate::TransformError::Invalid), none is sent and the reaction fails.
    ///
    /// As in [`export_with`](Self::export_with), it may take co-messages.
    pub fn export_transforms<M, I, T>(self, convert: impl Conversion<M, I, T>) -> Self
    where
        M: Message,
        I: Send + 'static,
        T: IntoIterator<Item = TransformStamped> + 'static,
    {
        self.export_tf(Kind::Moving, convert)
    }

    /// Like [`export_transforms`](Self::export_transforms), on `/tf_static`: for a calibration that
    /// is known only once the plant runs. Each replaces the earlier transform of its child frame.
    pub fn export_static_transforms<M, I, T>(self, convert: impl Conversion<M, I, T>) -> Self
    where
        M: Message,
        I: Send + 'static,
        T: IntoIterator<Item = TransformStamped> + 'static,
    {
        self.export_tf(Kind::Static, convert)
    }

    /// Publishes transforms that never change on `/tf_static`. All of the node's static transforms
    /// go in one latched message. An invalid one fails the plant's build.
    pub fn static_transforms(mut self, all: impl IntoIterator<Item = TransformStamped>) -> Self {
        self.built_in.tf.fixed.extend(all);
        self
    }

    /// Fills the plant's [`Transforms`] from `/tf` and `/tf_static`, and with the node's own.
    pub fn import_transforms(mut self) -> Self {
        self.built_in.tf.imports = true;
        self
    }

    fn export_tf<C, M, I, T>(mut self, kind: Kind, conversion: C) -> Self
    where
        C: Conversion<M, I, T>,
        M: Message,
        I: Send + 'static,
        T: IntoIterator<Item = TransformStamped> + 'static,
    {
        let bind: Box<Bind> = Box::new(move |broadcaster, reactions| {
            let topic = broadcaster.refusals.topic.clone();
            let send = move |_: &Bridge, message: Trigger<M>, inputs: Inputs<C, M, I, T>| {
                broadcaster.send(Vec::from_iter(conversion.convert(&message, inputs.0)))
            };
            let binding = reactions.on(send).named(format!("export {topic}"));
            (binding
                .keep_newest(DEPTH)
                .priority(Priority::Low)
                .pool(POOL))
            .declare(|declaration| declaration.edge(Relation::Emit, Node::new("topic", &topic)))
            .handle()
        });
        self.built_in.tf.exports.push((kind, bind));
        self
    }
}

impl Tf {
    pub(super) fn install(
        &mut self,
        host: &Arc<Host>,
        reactions: &mut Reactions<Bridge>,
    ) -> Result<(), BoxError> {
        let tree = self.imports.then(|| Transforms::of(reactions.plant()));
        for kind in [Kind::Moving, Kind::Static] {
            if let Some(tree) = tree.clone() {
                let receive = move |message: TFMessage, refusals: &Refusals| {
                    add_all(&tree, kind, &message.transforms, refusals);
                };
                let inlet = host.inlet(kind.topic(), kind.qos(DEPTH), receive);
                self.inlets.extend(optional(kind.topic(), inlet)?);
            }

            let exports = Vec::from_iter(self.exports.extract_if(.., |(own, _)| *own == kind));
            let has_fixed = kind == Kind::Static && !self.fixed.is_empty();
            if has_fixed || !exports.is_empty() {
                let broadcaster = Arc::new(Broadcaster::new(host, kind, tree.clone())?);
                let exports = exports.into_iter();
                let exports = exports.map(|(_, bind)| bind(broadcaster.clone(), reactions));
                broadcaster.open(host, exports.collect())?;
                if has_fixed {
                    broadcaster.send(std::mem::take(&mut self.fixed))?;
                }
                self.broadcasters.push(broadcaster);
            }
        }
        Ok(())
    }
}

fn add_all(tree: &Transforms, kind: Kind, transforms: &[TransformStamped], refusals: &Refusals) {
    for transform in transforms {
        if let Err(error) = tree.add(kind, transform) {
            refusals.count(&error);
        }
    }
}

struct Broadcaster {
    kind: Kind,
    refusals: Refusals,
    outlet: OnceLock<Outlet>,
    /// A node does not hear itself, so its own transforms go there directly.
    tree: Option<Transforms>,
    /// By child frame. A late subscriber gets only the last message, so each holds them all.
    statics: Mutex<BTreeMap<String, TransformStamped>>,
}

impl Broadcaster {
    fn new(host: &Host, kind: Kind, tree: Option<Transforms>) -> Result<Self, Error> {
        Ok(Self {
            kind,
            refusals: Refusals::on(host.args.topic_name(&host.name, kind.topic())?),
            outlet: OnceLock::new(),
            tree,
            statics: Mutex::default(),
        })
    }

    /// Opens the topic. Like any export, `exports` then run only while they have a reader.
    fn open(&self, host: &Arc<Host>, exports: Vec<ReactionHandle>) -> Result<(), Error> {
        let is_always_read = self.kind == Kind::Static || self.tree.is_some();
        let on_demand = move |wanted| {
            for export in &exports {
                export.set_enabled(wanted || is_always_read);
            }
        };
        on_demand(false);
        let topic = self.kind.topic();
        let outlet = host.outlet::<TFMessage>(topic, self.kind.qos(1), Box::new(on_demand));
        if let Some(outlet) = optional(topic, outlet)? {
            self.outlet.get_or_init(|| outlet);
        }
        Ok(())
    }

    fn send(&self, mut transforms: Vec<TransformStamped>) -> Result<(), BoxError> {
        if transforms.is_empty() {
            return Ok(());
        }
        transforms.iter().try_for_each(|one| self.kind.check(one))?;
        if let Some(tree) = &self.tree {
            // What other nodes have put in the tree is no fault of the sender's.
            add_all(tree, self.kind, &transforms, &self.refusals);
        }
        // Held while publishing, so that the last message is the newest.
        let mut statics = self.statics.lock();
        if self.kind == Kind::Static {
            let by_child = |one: TransformStamped| (one.child_frame_id.clone(), one);
            statics.extend(transforms.into_iter().map(by_child));
            transforms = Vec::from_iter(statics.values().cloned());
        }
        let outlet = self.outlet.get();
        outlet.map_or(Ok(()), |outlet| outlet.send(&TFMessage { transforms }))
    }
}
