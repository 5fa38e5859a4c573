//! What a program can choose about Zenoh.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::introducer::Introducer;
use crate::Error;

/// How to join a Zenoh network. Give it to [`Transport::Zenoh`](crate::Transport::Zenoh).
///
/// By default a node listens on loopback only. It finds this library's other nodes on the machine,
/// and joins ROS's router, `rmw_zenohd`, whenever one runs there. It reads rmw_zenoh's environment
/// variables when it opens; docs/zenoh.md lists them.
///
/// ```
/// use nuclear_ros::bridge::{Bridge, Transport, ZenohSettings};
///
/// let settings = ZenohSettings::new()
///     .domain_id(7)
///     .set("mode", r#""client""#)
///     .set("connect/endpoints", r#"["tcp/base-station:7447"]"#);
/// let bridge = Bridge::new("robot").transport(Transport::Zenoh(settings));
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct ZenohSettings {
    pub(super) domain_id: Option<u32>,
    pub(super) humble: Option<bool>,
    pub(super) file: Option<PathBuf>,
    pub(super) overrides: Vec<(String, String)>,
    /// An isolated network's own introducer, which opens with its first node.
    pub(super) isolation: Option<Arc<OnceLock<Result<Introducer, Error>>>>,
}

impl ZenohSettings {
    /// The settings that the environment gives.
    pub fn new() -> Self {
        Self::default()
    }

    /// A network of its own on loopback, for a test: nodes find only those that were given a clone
    /// of these settings. The environment is not read, and no router is looked for.
    pub fn isolated() -> Self {
        Self {
            isolation: Some(Arc::default()),
            ..Self::default()
        }
    }

    /// Joins this ROS domain, whatever `ROS_DOMAIN_ID` says.
    pub fn domain_id(mut self, domain_id: u32) -> Self {
        self.domain_id = Some(domain_id);
        self
    }

    /// Talks to nodes of ROS 2 Humble, which has no type hashes, and no longer to later ones. The
    /// default is whether `ROS_DISTRO` is `humble`.
    pub fn humble(mut self, humble: bool) -> Self {
        self.humble = Some(humble);
        self
    }

    /// Uses a Zenoh configuration file, whatever `ZENOH_SESSION_CONFIG_URI` says. What the file
    /// leaves out has Zenoh's own default, which is to listen and scout on every interface.
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.file = Some(path.into());
        self
    }

    /// Sets one entry of Zenoh's configuration to a JSON5 value. This is applied after any file, and
    /// before `ZENOH_CONFIG_OVERRIDE`.
    pub fn set(mut self, path: impl Into<String>, json5: impl Into<String>) -> Self {
        self.overrides.push((path.into(), json5.into()));
        self
    }
}

/// It leaves out the values that were set, which may be keys or passwords.
impl fmt::Debug for ZenohSettings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("ZenohSettings")
            .field("domain_id", &self.domain_id)
            .field("humble", &self.humble)
            .field("file", &self.file)
            .field("isolated", &self.isolation.is_some())
            .finish_non_exhaustive()
    }
}
