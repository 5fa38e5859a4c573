//! The reactor.

use std::path::Path;
use std::sync::Arc;
use std::{env, fmt};

use nuclear_ros_core::extend::Output;
use nuclear_ros_core::{BoxError, Message, Reactions, Reactor};
use nuclear_ros_interfaces::{RosMessage, RosType};

use crate::host::Host;
use crate::mirror::{self, Mirror};
use crate::parameters::Parameters;
use crate::transport::{Endpoint, Node, Publisher, Subscription};
use crate::type_description::TypesInUse;
use crate::{Counters, Direction, Error, Qos, RosArgs, Topic, Transport};

/// The reactor that makes a power plant a ROS 2 node. It exports chosen messages to topics, and
/// imports chosen topics as messages.
///
/// ```no_run
/// use nuclear_ros::bridge::Bridge;
/// use nuclear_ros::msg::{geometry_msgs::Twist, std_msgs::Float32};
/// use nuclear_ros::{Message, PowerPlant};
///
/// #[derive(Message)]
/// struct Battery { volts: f32 }
///
/// impl From<&Battery> for Float32 {
///     fn from(battery: &Battery) -> Self {
///         Self { data: battery.volts }
///     }
/// }
///
/// #[derive(Message)]
/// struct WalkCommand { forward: f64, turn: f64 }
///
/// impl From<Twist> for WalkCommand {
///     fn from(twist: Twist) -> Self {
///         Self { forward: twist.linear.x, turn: twist.angular.z }
///     }
/// }
///
/// let bridge = Bridge::from_args()?
///     .export::<Battery, Float32>("battery")
///     .import::<Twist, WalkCommand>("cmd_vel");
/// PowerPlant::builder().install(bridge).run()?; // with the robot's own reactors
/// # Ok::<(), nuclear_ros::BoxError>(())
/// ```
///
/// - An import is an ordinary message: a trigger, or a co-message.
/// - Nothing echoes. The bridge neither imports what it published, nor exports what it imported.
/// - The emitter only queues a task. Conversion and serialisation run in [a pool](Self::POOL) that
///   gives way to normal work, and an export skips both while nobody subscribes, unless it is
///   [latched](Qos::latched).
/// - Each topic keeps its order. When a queue is full, the oldest message is dropped and
///   [counted](Self::counters).
///
/// The node opens when the plant is built. A bad name or a missing type support fails that build.
#[must_use = "a bridge does nothing until it is installed"]
pub struct Bridge {
    default_name: String,
    args: RosArgs,
    transport: Transport,
    counters: Counters,
    declared: Vec<Declared>,
    pub(crate) services: Vec<crate::services::Bind>,
    pub(crate) built_in: crate::node::BuiltIn,
    // Dropped in this order, the endpoints before their node.
    pub(crate) subscriptions: Vec<Box<dyn Subscription>>,
    pub(crate) publishers: Vec<Box<dyn Publisher>>,
    host: Option<Arc<Host>>,
}

/// An export or import that is not bound yet.
struct Declared {
    direction: Direction,
    topic: Topic,
    ros_type: &'static RosType,
    bind: Box<Bind>,
}

type Bind =
    dyn FnOnce(&mut Bridge, &mut Reactions<Bridge>, Mirror<'_>) -> Result<(), Error> + Send + Sync;

impl Bridge {
    /// The name of the pool where conversions run, unless a topic has its own
    /// [priority](Topic::priority). It has two threads at niceness 10, so normal work pre-empts
    /// them, and they pre-empt the plant's background work.
    /// [`Builder::pool`](nuclear_ros_core::Builder::pool) can change that.
    pub const POOL: &str = "bridge";

    /// A node called `name`, on the default [`Transport`], with no ROS arguments.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            default_name: name.into(),
            args: RosArgs::default(),
            transport: Transport::default(),
            counters: Counters::new(),
            built_in: crate::node::BuiltIn::default(),
            declared: Vec::new(),
            services: Vec::new(),
            subscriptions: Vec::new(),
            publishers: Vec::new(),
            host: None,
        }
    }

    /// A node named after the program, with the `--ros-args` of its command line.
    ///
    /// A program that has arguments of its own calls [`RosArgs::split`] and
    /// [`ros_args`](Self::ros_args) instead.
    ///
    /// # Errors
    /// As [`RosArgs::split`].
    pub fn from_args() -> Result<Self, Error> {
        let (ros_args, own_args) = RosArgs::split(env::args_os())?;
        let program = own_args.first().map(Path::new).and_then(Path::file_stem);
        let name = node_name_for(&program.unwrap_or_default().to_string_lossy());
        Ok(Self::new(name).ros_args(ros_args))
    }

    /// Applies ROS arguments, which may rename the node and its topics.
    pub fn ros_args(mut self, args: RosArgs) -> Self {
        self.args = args;
        self
    }

    /// Chooses how to reach other nodes.
    pub fn transport(mut self, transport: Transport) -> Self {
        self.transport = transport;
        self
    }

    /// Publishes each message `M` on `topic`, as the ROS type `R`.
    pub fn export<M, R>(self, topic: impl Into<Topic>) -> Self
    where
        M: Message,
        R: RosMessage + for<'a> From<&'a M>,
    {
        self.export_with(topic, |message: &M| R::from(message))
    }

    /// Like [`export`](Self::export), with a function for the conversion.
    ///
    /// ```
    /// # use nuclear_ros::{Message, bridge::Bridge, msg::std_msgs::Bool};
    /// # #[derive(Message)] struct Battery { volts: f32 }
    /// let bridge = Bridge::new("robot")
    ///     .export_with("battery_low", |battery: &Battery| Bool { data: battery.volts < 10.5 });
    /// ```
    pub fn export_with<M: Message, R: RosMessage>(
        self,
        topic: impl Into<Topic>,
        convert: impl Fn(&M) -> R + Send + Sync + 'static,
    ) -> Self {
        let bind: Box<Bind> = Box::new(|bridge, reactions, mirror| {
            mirror::export(bridge, reactions, &mirror, convert)
        });
        self.declare::<R>(Direction::Export, topic.into(), bind)
    }

    /// Emits each ROS message `R` that arrives on `topic`, as the message `M`.
    ///
    /// Implement `From`, or `TryFrom` to refuse some values.
    pub fn import<R, M>(self, topic: impl Into<Topic>) -> Self
    where
        R: RosMessage,
        M: Message + TryFrom<R, Error: Into<BoxError>>,
    {
        self.import_with(topic, M::try_from)
    }

    /// Like [`import`](Self::import), with a function for the conversion. It may return whatever a
    /// reaction may: a message, or an `Option`, tuple or `Result` of messages.
    ///
    /// ```
    /// # use nuclear_ros::{Message, bridge::Bridge, msg::std_msgs::Bool};
    /// # #[derive(Message)] struct Kick;
    /// let bridge = Bridge::new("robot").import_with("kick", |button: Bool| button.data.then_some(Kick));
    /// ```
    pub fn import_with<R: RosMessage, O: Output>(
        self,
        topic: impl Into<Topic>,
        convert: impl Fn(R) -> O + Send + Sync + 'static,
    ) -> Self {
        let bind: Box<Bind> = Box::new(|bridge, reactions, mirror| {
            mirror::import(bridge, reactions, &mirror, convert)
        });
        self.declare::<R>(Direction::Import, topic.into(), bind)
    }

    /// A reader of each topic's counts, which stays valid after the bridge is installed.
    pub fn counters(&self) -> Counters {
        self.counters.clone()
    }

    fn declare<R: RosMessage>(
        mut self,
        direction: Direction,
        topic: Topic,
        bind: Box<Bind>,
    ) -> Self {
        self.declared.push(Declared {
            direction,
            topic,
            ros_type: R::ROS_TYPE,
            bind,
        });
        self
    }

    /// Opens the node and binds every topic that it can, so that one run reports all mistakes.
    fn open(&mut self, reactions: &mut Reactions<Self>) -> Result<(), Error> {
        let name = self.args.node_name(&self.default_name)?;
        let types = TypesInUse::default();
        let node = types.follow(self.transport.open(&name, self.args.enclave())?);
        let parameters = Parameters::new(&self.args, &name, reactions.plant());
        for declared in std::mem::take(&mut self.declared) {
            let topic = self.args.topic_name(&name, &declared.topic.name);
            let bound = topic.and_then(|topic| self.bind(declared, topic, &*node, reactions));
            if let Err(error) = bound {
                reactions.refuse(error);
            }
        }
        let args = self.args.clone();
        let host = Arc::new(Host { name, args, node });
        host.register(reactions.plant());
        for bind in std::mem::take(&mut self.services) {
            bind(&host, reactions).unwrap_or_else(|error| reactions.refuse(error));
        }
        self.built_in
            .install(&host, &parameters, &self.counters, reactions);
        self.host = Some(host.clone());
        types.serve(&host, &parameters, reactions)?;
        // Last, since all of the node's own parameters must have been declared.
        parameters.serve(&host, reactions)
    }

    fn bind(
        &mut self,
        declared: Declared,
        topic: String,
        node: &dyn Node,
        reactions: &mut Reactions<Self>,
    ) -> Result<(), Error> {
        let qos = declared.topic.qos;
        if !(1..=Qos::MAX_DEPTH).contains(&qos.depth) {
            let depth = qos.depth;
            return Err(Error::Depth { topic, depth });
        }
        let tally = self.counters.add(declared.direction, &topic);
        let count_incident = tally.counter_of_incidents();
        let mirror = Mirror {
            node,
            direction: declared.direction,
            tally,
            settings: declared.topic,
            endpoint: Endpoint::new(topic, declared.ros_type, qos).on_incident(count_incident),
        };
        (declared.bind)(self, reactions, mirror)
    }
}

impl Reactor for Bridge {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        if let Err(error) = self.open(reactions) {
            reactions.refuse(error);
        }
    }
}

impl fmt::Debug for Bridge {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Bridge")
            .field("default_name", &self.default_name)
            .field("transport", &self.transport)
            .finish_non_exhaustive()
    }
}

/// The valid node name that is closest to a program's name.
fn node_name_for(program: &str) -> String {
    let name = program.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name
    } else {
        format!("node_{name}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_program_name_gives_a_valid_node_name() {
        let names = ["darwin", "ball-tracker", "3d", ""].map(node_name_for);
        assert_eq!(names, ["darwin", "ball_tracker", "node_3d", "node_"]);
    }
}
