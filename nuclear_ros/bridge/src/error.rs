//! What can go wrong while a bridge is set up. Most of it reaches the user as text, by failing the
//! plant's build.

use std::fmt;

/// Why a command line was refused: a [ROS argument](crate::RosArgs), a parameter file that one
/// names, or the name of a [`Transport`](crate::Transport). Its text says which, and what to do.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct ArgumentError(pub(crate) Error);

/// The same as `Display`, since a `main` that returns an error prints this.
impl fmt::Debug for ArgumentError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// Why a bridge could not be set up.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Error {
    /// Something after `--ros-args` is unknown, incomplete or malformed.
    #[error("cannot use the ROS argument `{argument}`: {reason}")]
    Argument {
        /// The flag, and its value if it has one.
        argument: String,
        /// What is wrong with it.
        reason: &'static str,
    },

    /// A node name, namespace or topic name breaks ROS's naming rules.
    #[error("`{name}` is not a valid {kind}: {reason}")]
    Name {
        /// The name as it was given.
        name: String,
        /// What it was meant to name.
        kind: &'static str,
        /// The rule that it breaks.
        reason: &'static str,
    },

    /// A queue depth is zero, or above [`Qos::MAX_DEPTH`](crate::Qos::MAX_DEPTH).
    #[error(
        "the queue depth of {topic} must be from 1 to {}, found {depth}",
        crate::Qos::MAX_DEPTH
    )]
    Depth {
        /// The topic.
        topic: String,
        /// The depth that was asked for.
        depth: usize,
    },

    /// A parameter file or a `-p` rule is malformed, or gives one of the node's own parameters a value
    /// that it cannot take. The text says where, and why.
    #[error("{0}")]
    Parameter(String),

    /// A [maximum rate](crate::Topic::max_rate) is out of range.
    #[error("the maximum rate of {topic} must be 0, or from 0.000001 to 1000000 Hz, found {rate}")]
    Rate {
        /// The topic.
        topic: String,
        /// The rate that was asked for.
        rate: String,
    },

    /// No transport has this name.
    #[error("there is no transport `{0}`: choose `zenoh`, `ros` or `none`")]
    UnknownTransport(String),

    /// [`Transport::Ros`](crate::Transport::Ros) was chosen in a build without the `ros` feature.
    #[error(
        "this program was built without ROS 2: source a ROS 2 installation and rebuild it with \
         `colcon build` or `cargo build --features ros`, or choose the transport `zenoh` or `none`"
    )]
    BuiltWithoutRos,

    /// The transport `zenoh` was named in a build without the `zenoh` feature.
    #[error(
        "this program was built without Zenoh: rebuild it with the `zenoh` feature of nuclear_ros, \
         or choose another transport"
    )]
    #[cfg(not(feature = "zenoh"))]
    BuiltWithoutZenoh,

    /// An environment variable, file or setting that configures Zenoh cannot be used.
    #[error("cannot use {setting}: {cause}")]
    #[cfg(feature = "zenoh")]
    ZenohSetting {
        /// Where it came from, and its value.
        setting: String,
        /// What is wrong with it.
        cause: String,
    },

    /// ROS's library for a message type could not be loaded.
    #[error(
        "cannot load the type support of {type_name} ({cause}): install or build its package, \
         then source the setup.bash of the workspace that holds it"
    )]
    #[cfg_attr(not(feature = "ros"), allow(dead_code))]
    TypeSupport {
        /// The type, as `package/msg/Name`.
        type_name: String,
        /// What the dynamic loader said.
        cause: String,
    },

    /// The transport refused an operation.
    #[error("cannot {action}: {cause}")]
    Transport {
        /// What was being done.
        action: String,
        /// What the transport said.
        cause: String,
    },
}
