//! `serves`: from a transport's requests to a reaction's tasks.

use std::sync::Arc;

use nuclear_ros_core::extend::{Cause, Declaration, Input, TriggerHandle};
use nuclear_ros_core::{Binding, DropReason, graph};
use nuclear_ros_interfaces::{RosMessage, RosService};
use parking_lot::Mutex;

use super::Request;
use super::request::{Debt, Refusals, refusal};
use crate::Error;
use crate::host::{Host, MAX_REQUESTS};
use crate::transport::{Reply, Server};

/// The word for a reaction that takes a [`Request`].
pub trait Serves: Sized + sealed::Sealed {
    /// Runs the reaction for each request to the service `name`, on the node of the plant's
    /// [`Bridge`](crate::Bridge). The name is resolved and remapped like a topic's.
    ///
    /// ```
    /// use nuclear_ros::bridge::{Request, Response, Serves};
    /// use nuclear_ros::srv::std_srvs::{SetBool, SetBoolResponse};
    /// use nuclear_ros::{Reactions, Reactor};
    ///
    /// struct Motors { enabled: bool }
    ///
    /// impl Reactor for Motors {
    ///     fn install(&mut self, reactions: &mut Reactions<Self>) {
    ///         reactions.on(Self::enable).serves("~/enable");
    ///     }
    /// }
    ///
    /// impl Motors {
    ///     fn enable(&mut self, request: Request<SetBool>) -> Response<SetBool> {
    ///         self.enabled = request.data;
    ///         request.respond(SetBoolResponse { success: true, message: String::new() })
    ///     }
    /// }
    /// ```
    fn serves(self, name: impl Into<String>) -> Self;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for nuclear_ros_core::Binding<'_> {}
}

impl Serves for Binding<'_> {
    fn serves(self, name: impl Into<String>) -> Self {
        self.declare(|declaration| declare(declaration, name.into(), None))
    }
}

/// Serves `name` on `host`, or else on the plant's node.
pub(super) fn declare(declaration: &mut Declaration, name: String, host: Option<Arc<Host>>) {
    declaration.keep_newest(MAX_REQUESTS);
    Wanted::of(declaration).names.push((name, host));
}

impl<S: RosService> Input for Request<S> {
    type State = ();

    fn bind(declaration: &mut Declaration) {
        Wanted::of(declaration).parameters.push(bind::<S>);
    }

    fn fetch((): &(), cause: &mut Cause) -> Result<Self, DropReason> {
        cause.take().ok_or(DropReason::Missing("request"))
    }
}

/// What the parameter and the word of one binding have said.
#[derive(Default)]
struct Wanted {
    parameters: Vec<BindTyped>,
    names: Vec<(String, Option<Arc<Host>>)>,
}

type BindTyped = fn(&mut Declaration, String, Option<Arc<Host>>);

impl Wanted {
    fn of(declaration: &mut Declaration) -> &mut Self {
        let wanted = declaration.shared::<Self>();
        if wanted.parameters.is_empty() && wanted.names.is_empty() {
            declaration.finally(Self::complete);
        }
        declaration.shared()
    }

    fn complete(declaration: &mut Declaration) {
        let Self { parameters, names } = std::mem::take(declaration.shared());
        match (&parameters[..], &names[..]) {
            ([bind], [(name, host)]) => bind(declaration, name.clone(), host.clone()),
            (_, []) => declaration.refuse("it names no service: bind it with `.serves(\"name\")`"),
            ([], _) => declaration.refuse("it serves a service, so it needs a `Request<S>`"),
            _ => declaration.refuse("a reaction serves one service: bind another for the second"),
        }
    }
}

fn bind<S: RosService>(declaration: &mut Declaration, name: String, host: Option<Arc<Host>>) {
    // The bridge may be installed later, and the graph cannot wait for its remappings.
    let known = host.clone().or_else(|| Host::of(declaration.plant()));
    let endpoint = known.and_then(|host| host.service::<S>(&name).ok());
    let shown = endpoint.map_or_else(|| name.clone(), |endpoint| endpoint.name);

    let door = Arc::new(Door::<S> {
        trigger: declaration.trigger_handle(graph::Node::new("service", &shown)),
        refusals: Arc::new(Refusals::new(shown, refusal::<S::Response>)),
        early: Mutex::new(Some(Vec::new())),
    });
    let refusals = door.refusals.clone();
    declaration.add_scope(refusals.clone());
    declaration.on_outcome(move |outcome| refusals.settle(outcome));

    let served = Arc::new(Mutex::new(None));
    let (plant, opened, entrance) = (declaration.plant().clone(), served.clone(), door.clone());
    declaration.check(move || {
        let host = host.clone().or_else(|| Host::of(&plant));
        let host = host.ok_or("it serves a ROS service, so the plant needs a `Bridge`")?;
        let server = entrance.serve(&host, &name);
        *opened.lock() = Some(host.keep(server.map_err(|error| error.to_string())?));
        Ok::<(), String>(())
    });
    declaration.on_start(move || door.open());
    declaration.on_unbind(move || drop(served.lock().take()));
}

/// Lets requests in. Clients see the service once the plant is built, so those that come before it
/// starts are held.
struct Door<S: RosService> {
    trigger: TriggerHandle,
    refusals: Arc<Refusals>,
    /// `None` once the plant has started.
    early: Mutex<Option<Vec<Request<S>>>>,
}

impl<S: RosService> Door<S> {
    fn serve(self: &Arc<Self>, host: &Host, name: &str) -> Result<Box<dyn Server>, Error> {
        let door = self.clone();
        let on_request = Box::new(move |payload: &[u8], reply| door.admit(payload, reply));
        host.node.serve(&host.service::<S>(name)?, on_request)
    }

    fn admit(&self, payload: &[u8], reply: Reply) {
        let message = match S::Request::decode(payload) {
            Ok(message) => message,
            Err(error) => return self.refusals.refuse(reply, &error.to_string()),
        };
        let request = Request::owing(message, Debt::new(reply, self.refusals.clone()));
        let mut early = self.early.lock();
        match &mut *early {
            Some(early) if early.len() < MAX_REQUESTS => early.push(request),
            Some(_) => drop(request),
            None => {
                drop(early);
                self.trigger.fire_with(request);
            }
        }
    }

    fn open(&self) {
        let early = self.early.lock().take();
        for request in early.into_iter().flatten() {
            self.trigger.fire_with(request);
        }
    }
}
