//! What a node does besides mirroring: logs, simulated time, diagnostics and transforms.
//!
//! All of it is written over the transport traits. None of it is worth stopping a robot for, so a
//! topic whose type ROS lacks is left out with a warning.

mod diagnostics;
mod logging;
mod rosout;
mod sim_time;
mod tf;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use nuclear_ros_core::{BoxError, Reactions};
use nuclear_ros_interfaces::RosMessage;

use self::rosout::Rosout;
use crate::host::Host;
use crate::parameters::Parameters;
use crate::transport::{Endpoint, OnDemand, Publisher, Subscription};
use crate::{Bridge, Error, Qos, TopicCounters};

/// The built-in topics that a bridge was asked for, and what keeps them open.
#[derive(Default)]
pub(crate) struct BuiltIn {
    diagnostics: bool,
    sim_time: sim_time::Options,
    tf: tf::Tf,
    rosout: Option<Rosout>,
}

impl BuiltIn {
    pub(crate) fn install(
        &mut self,
        host: &Arc<Host>,
        parameters: &Parameters,
        counters: &TopicCounters,
        reactions: &mut Reactions<Bridge>,
    ) {
        let results = [
            logging::start(host).map(|rosout| self.rosout = rosout),
            sim_time::install(host, parameters, &self.sim_time, reactions),
            self.tf.install(host, reactions),
            match self.diagnostics {
                true => diagnostics::install(host, counters, reactions),
                false => Ok(()),
            },
        ];
        for error in results.into_iter().filter_map(Result::err) {
            reactions.refuse(error);
        }
    }
}

/// A publisher that keeps its node open.
struct Outlet {
    publisher: Box<dyn Publisher>,
    _host: Arc<Host>,
}

impl Outlet {
    fn send(&self, message: &impl RosMessage) -> Result<(), BoxError> {
        let mut payload = Vec::new();
        message.encode(&mut payload)?;
        Ok(self.publisher.publish(&payload)?)
    }
}

/// A subscription that keeps its node open.
struct Inlet {
    _subscription: Box<dyn Subscription>,
    _host: Arc<Host>,
}

impl Host {
    fn outlet<R: RosMessage>(
        self: &Arc<Self>,
        topic: &str,
        qos: Qos,
        on_demand: OnDemand,
    ) -> Result<Outlet, Error> {
        let endpoint = self.built_in::<R>(topic, qos)?;
        Ok(Outlet {
            publisher: self.node.advertise(&endpoint, on_demand)?,
            _host: self.clone(),
        })
    }

    /// Calls `receive` on the transport's thread, where no busy or paused plant can delay it.
    fn inlet<R: RosMessage>(
        self: &Arc<Self>,
        topic: &str,
        qos: Qos,
        receive: impl Fn(R, &Refusals) + Send + Sync + 'static,
    ) -> Result<Inlet, Error> {
        let endpoint = self.built_in::<R>(topic, qos)?;
        let refusals = Refusals::on(endpoint.name.clone());
        let on_payload = Box::new(move |bytes: Vec<u8>| match R::decode(&bytes) {
            Ok(message) => receive(message, &refusals),
            Err(error) => refusals.count(&error),
        });
        Ok(Inlet {
            _subscription: self.node.subscribe(&endpoint, on_payload)?,
            _host: self.clone(),
        })
    }

    fn built_in<R: RosMessage>(&self, topic: &str, qos: Qos) -> Result<Endpoint, Error> {
        let name = self.args.topic_name(&self.name, topic)?;
        Ok(Endpoint::new(name, R::ROS_TYPE, qos))
    }
}

/// Logs what a topic's publishers got wrong, ever more rarely.
struct Refusals {
    topic: String,
    count: AtomicU64,
}

impl Refusals {
    fn on(topic: String) -> Self {
        let count = AtomicU64::new(0);
        Self { topic, count }
    }

    fn count(&self, cause: &dyn std::error::Error) {
        let so_far = 1 + self.count.fetch_add(1, Ordering::Relaxed);
        if so_far.is_power_of_two() {
            tracing::warn!("ignored data on {} ({so_far} so far): {cause}", self.topic);
        }
    }
}

/// Does without `topic` if ROS lacks its type.
fn optional<T>(topic: &str, opened: Result<T, Error>) -> Result<Option<T>, Error> {
    match opened {
        Err(error @ Error::TypeSupport { .. }) => {
            tracing::warn!("the node runs without {topic}: {error}");
            Ok(None)
        }
        opened => opened.map(Some),
    }
}
