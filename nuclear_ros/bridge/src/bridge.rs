//! The reactor.

use std::path::Path;
use std::sync::Arc;
use std::{env, fmt};

use nuclear_ros_core::extend::Output;
use nuclear_ros_core::{BoxError, Message, Reactions, Reactor};
use nuclear_ros_interfaces::RosMessage;

use crate::host::Host;
use crate::mirror::{ByFrom, Declared, Mirrors};
use crate::parameters::Parameters;
use crate::type_description::TypesInUse;
use crate::wiretap::Wiretap;
use crate::{ArgumentError, Conversion, Error, RosArgs, Topic, TopicCounters, Transport};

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
/// - An import is an ordinary message: a trigger, or a co-message. One that is only ever a
///   co-message is kept as bytes, and decoded when it is read.
/// - Nothing echoes. The bridge neither imports what it published, nor exports what it imported.
/// - The emitter only queues a task. Conversion and serialisation run in [a pool](Self::POOL) that
///   gives way to normal work, and an export skips both while nobody subscribes, unless it is
///   [latched](crate::Qos::latched).
/// - Each topic keeps its order. When a queue is full, the oldest message is dropped and
///   [counted](Self::counters).
///
/// The node opens when the plant is built. A bad name or a missing type support fails that build.
#[must_use = "a bridge does nothing until it is installed"]
pub struct Bridge {
    default_name: String,
    default_namespace: String,
    args: RosArgs,
    transport: Transport,
    counters: TopicCounters,
    pub(crate) services: Vec<crate::services::Bind>,
    pub(crate) built_in: crate::node::BuiltIn,
    // Dropped in this order, the endpoints before their node.
    pub(crate) mirrors: Mirrors,
    pub(crate) host: Option<Arc<Host>>,
}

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
            default_namespace: "/".to_owned(),
            args: RosArgs::default(),
            transport: Transport::default(),
            counters: TopicCounters::new(),
            built_in: crate::node::BuiltIn::default(),
            services: Vec::new(),
            mirrors: Mirrors::new(),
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
    pub fn from_args() -> Result<Self, ArgumentError> {
        let (ros_args, own_args) = RosArgs::split(env::args_os())?;
        let program = own_args.first().map(Path::new).and_then(Path::file_stem);
        let name = node_name_for(&program.unwrap_or_default().to_string_lossy());
        Ok(Self::new(name).ros_args(ros_args))
    }

    /// Puts the node in a namespace, such as `/robot1`, unless its ROS arguments name another.
    pub fn namespace(mut self, namespace: impl Into<String>) -> Self {
        self.default_namespace = namespace.into();
        self
    }

    /// Applies ROS arguments, which may rename the node and its topics. They replace any that the
    /// bridge had: to combine two command lines, [split](RosArgs::split) them as one.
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
    ///
    /// Implement `From<&M>`. A message that is a ROS type already needs none, and is not copied:
    /// `export::<Image, Image>`.
    pub fn export<M, R>(self, topic: impl Into<Topic>) -> Self
    where
        M: Message,
        R: RosMessage + for<'a> From<&'a M>,
    {
        self.export_with::<M, (), R>(topic, ByFrom)
    }

    /// Like [`export`](Self::export), with a function for the conversion. After the message it may
    /// take what a reaction may, usually co-messages. They are fixed when the message is emitted.
    ///
    /// ```
    /// # use nuclear_ros::{Message, With, bridge::Bridge, msg::std_msgs::{Bool, Float32}};
    /// # #[derive(Message)] struct Battery { volts: f32 }
    /// # #[derive(Message)] struct Load { amps: f32 }
    /// let bridge = Bridge::new("robot")
    ///     .export_with("battery_low", |battery: &Battery| Bool { data: battery.volts < 10.5 })
    ///     .export_with("power", |battery: &Battery, load: With<Load>| Float32 {
    ///         data: battery.volts * load.amps,
    ///     });
    /// ```
    pub fn export_with<M: Message, I: Send + 'static, R: RosMessage>(
        mut self,
        topic: impl Into<Topic>,
        convert: impl Conversion<M, I, R>,
    ) -> Self {
        self.mirrors
            .declared
            .push(Declared::export(topic.into(), convert));
        self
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
        mut self,
        topic: impl Into<Topic>,
        convert: impl Fn(R) -> O + Send + Sync + 'static,
    ) -> Self {
        self.mirrors
            .declared
            .push(Declared::import(topic.into(), convert));
        self
    }

    /// Names the configuration file that can turn each export and import on or off, and set its
    /// topic, QoS, maximum rate and priority. The default is `bridge.yaml`, which need not exist.
    ///
    /// ```yaml
    /// exports:
    ///   camera_image_raw: {max_rate: 5, qos: {reliable: false}}
    /// imports:
    ///   cmd_vel: {enabled: false}
    /// ```
    pub fn configuration(mut self, file: impl Into<String>) -> Self {
        self.mirrors.file = file.into();
        self
    }

    /// A reader of each topic's counts, which stays valid after the bridge is installed.
    pub fn counters(&self) -> TopicCounters {
        self.counters.clone()
    }

    /// Opens the node and binds every topic that it can, so that one run reports all mistakes.
    fn open(&mut self, reactions: &mut Reactions<Self>) -> Result<(), Error> {
        self.args.fall_back_to(&self.default_namespace);
        let name = self.args.node_name(&self.default_name)?;
        let types = TypesInUse::default();
        let give_up = || reactions.plant().is_stopping();
        let node = types.follow(self.transport.open(&name, self.args.enclave(), &give_up)?);
        let node = reactions.plant().service::<Wiretap>().attach(node);
        let parameters = Parameters::new(&self.args, &name, reactions.plant());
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
        // All of the node's own parameters must have been declared by now.
        let served = parameters.serve(&host, reactions);
        // After the parameters, so that a mirror that they turn off or move never opens as declared.
        self.mirrors.install(reactions, &host, &self.counters);
        served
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
