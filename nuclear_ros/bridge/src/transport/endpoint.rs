//! One end of a topic or service.

use std::fmt;
use std::sync::Arc;

use nuclear_ros_interfaces::RosType;

use super::Incident;
use super::incident::{Mismatch, Remote, Reporter, Role};
use crate::Qos;
use crate::wiretap::Audience;

/// What a transport needs to open one end of a topic or service. Clones report as one.
#[derive(Clone)]
pub(crate) struct Endpoint {
    /// Fully qualified, and already remapped.
    pub(crate) name: String,
    /// As `package/msg/Name` or `package/srv/Name`.
    pub(crate) type_name: &'static str,
    /// `RIHS01_` and 64 hexadecimal digits.
    pub(crate) type_hash: &'static str,
    pub(crate) ros_type: &'static RosType,
    pub(crate) qos: Qos,
    /// The name that the program gave it, if it is an export or an import.
    pub(crate) declared: Option<String>,
    /// Its key in the bridge's configuration, likewise.
    pub(crate) key: Option<String>,
    pub(crate) audience: Arc<Audience>,
    reporter: Arc<Reporter>,
}

impl Endpoint {
    /// An end whose incidents are only logged.
    pub(crate) fn new(name: impl Into<String>, ros_type: &'static RosType, qos: Qos) -> Self {
        Self {
            name: name.into(),
            type_name: ros_type.name(),
            type_hash: ros_type.hash(),
            ros_type,
            qos,
            declared: None,
            key: None,
            audience: Arc::default(),
            reporter: Arc::new(Reporter::new(|_| {})),
        }
    }

    /// Also hands each incident to `hear`, which is a callback like the transport's others.
    pub(crate) fn on_incident(self, hear: impl Fn(&Incident) + Send + Sync + 'static) -> Self {
        Self {
            reporter: Arc::new(Reporter::new(hear)),
            ..self
        }
    }

    pub(super) fn report(&self, incident: Incident) {
        self.reporter.report(&self.name, incident);
    }

    /// Reports how `remote`, an opposite end of the same name, does not fit this one, if at all.
    pub(super) fn compare(&self, role: Role, remote: &Remote) {
        if let Some(mismatch) = Mismatch::between(self, role, remote) {
            self.report(Incident::Mismatch(mismatch));
        }
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{} ({}, {})",
            self.name, self.type_name, self.qos
        )
    }
}
