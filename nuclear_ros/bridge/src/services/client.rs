//! From a `Call` to a request, and from its response or time-out to a `Reply`.
//!
//! A response is emitted as soon as it arrives. One timer, which runs only while calls are open,
//! sends those that wait for a server and ends those that are overdue.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use nuclear_ros_core::extend::{Outbox, TriggerHandle};
use nuclear_ros_core::graph::{Node, Relation};
use nuclear_ros_core::{Clock, Emit, Reactions, Time, Trigger};
use nuclear_ros_interfaces::{RosMessage, RosService};
use parking_lot::Mutex;

use super::{Call, CallError, Reply, in_background};
use crate::host::{Host, Kept, MAX_REQUESTS};
use crate::{Bridge, Error, transport};

/// How often to look for a server that is not there yet.
const POLL: Duration = Duration::from_millis(20);

pub(super) fn bind<S: RosService, T: Send + Sync + 'static>(
    host: &Arc<Host>,
    reactions: &mut Reactions<Bridge>,
    name: &str,
    timeout: Duration,
) -> Result<(), Error> {
    let endpoint = host.service::<S>(name)?;
    let name = &endpoint.name;
    if timeout.is_zero() {
        reactions.refuse(format_args!(
            "the time-out of {name} must be more than zero"
        ));
    }
    let caller = Arc::new(Caller::<S, T> {
        client: host.keep(host.node.client(&endpoint)?),
        clock: reactions.plant().clock().clone(),
        timeout,
        calls: Arc::new(Mutex::new(Calls {
            open: BTreeMap::new(),
            next_id: 0,
            first_unsent: 0,
            has_timer: false,
        })),
        sending: Mutex::new(()),
    });

    let (tended, mut timer) = (caller.clone(), None);
    let tend = reactions.on(move |_: &Bridge| tended.tend());
    in_background(tend, format!("await {name}"))
        .keep_newest(1)
        .declare(|declaration| {
            timer = Some(declaration.trigger_handle(Node::new("service", name)));
        });
    let timer = timer.expect("`declare` runs at once");

    let call = move |_: &Bridge, call: Trigger<Call<S, T>>, replies: Emit<Reply<S, T>>| {
        caller.begin(call.into(), replies, &timer);
    };
    in_background(reactions.on(call), format!("call {name}"))
        .per_source()
        .declare(|declaration| declaration.edge(Relation::Emit, Node::new("service", name)));
    Ok(())
}

struct Caller<S: RosService, T> {
    client: Kept<dyn transport::Client>,
    clock: Clock,
    timeout: Duration,
    /// Never held while calling the transport, whose callback takes it.
    calls: Arc<Mutex<Calls<S, T>>>,
    /// Keeps requests in order.
    sending: Mutex<()>,
}

struct Calls<S: RosService, T> {
    /// Oldest first, which is also the order of their deadlines.
    open: BTreeMap<u64, Open<S, T>>,
    next_id: u64,
    first_unsent: u64,
    has_timer: bool,
}

struct Open<S: RosService, T> {
    call: Arc<Call<S, T>>,
    replies: Emit<Reply<S, T>>,
    deadline: Time,
    sent: Option<transport::Call>,
}

impl<S: RosService, T: Send + Sync + 'static> Caller<S, T> {
    fn begin(
        self: &Arc<Self>,
        call: Arc<Call<S, T>>,
        replies: Emit<Reply<S, T>>,
        timer: &TriggerHandle,
    ) {
        let now = self.clock.timer_time();
        let mut calls = self.calls.lock();
        if calls.open.len() == MAX_REQUESTS {
            drop(calls);
            return replies.send(Reply::new(call, Err(CallError::TooMany)));
        }
        let open = Open {
            call,
            replies,
            deadline: now + self.timeout,
            sent: None,
        };
        let id = calls.next_id;
        calls.next_id += 1;
        calls.open.insert(id, open);
        let needs_timer = !std::mem::replace(&mut calls.has_timer, true);
        drop(calls);

        if needs_timer {
            let (caller, tend) = (self.clone(), timer.clone());
            let tick = move |_, outbox: &mut Outbox| {
                tend.fire_into((), outbox);
                caller.next_tick()
            };
            timer.schedule(now + self.timeout.min(POLL), tick);
        }
        self.tend();
    }

    fn next_tick(&self) -> Option<Time> {
        let now = self.clock.timer_time();
        let mut calls = self.calls.lock();
        calls.has_timer = !calls.open.is_empty();
        let poll = now + self.timeout.min(POLL);
        let mut deadlines = calls.open.values().map(|open| open.deadline);
        let deadline = deadlines.find(|&deadline| deadline > now);
        calls.has_timer.then(|| deadline.unwrap_or(poll).min(poll))
    }

    fn tend(&self) {
        let _in_order = self.sending.lock();
        while let Some((id, error)) = self.first_overdue() {
            Self::end(&self.calls, id, Err(error));
        }
        while let Some((id, call)) = self.first_unsent() {
            if !self.client.server_is_ready() {
                return;
            }
            self.calls.lock().first_unsent = id + 1;
            match self.send(id, &call.request) {
                Ok(sent) => {
                    if let Some(open) = self.calls.lock().open.get_mut(&id) {
                        open.sent = Some(sent);
                    }
                }
                Err(cause) => Self::end(&self.calls, id, Err(CallError::NotSent(cause))),
            }
        }
    }

    fn first_overdue(&self) -> Option<(u64, CallError)> {
        let calls = self.calls.lock();
        let (&id, open) = calls.open.first_key_value()?;
        let error = match open.sent {
            Some(_) => CallError::TimedOut,
            None => CallError::NoServer,
        };
        (open.deadline <= self.clock.timer_time()).then_some((id, error))
    }

    fn first_unsent(&self) -> Option<(u64, Arc<Call<S, T>>)> {
        let calls = self.calls.lock();
        let (&id, open) = calls.open.range(calls.first_unsent..).next()?;
        Some((id, open.call.clone()))
    }

    fn send(&self, id: u64, request: &S::Request) -> Result<transport::Call, String> {
        let mut payload = Vec::new();
        request
            .encode(&mut payload)
            .map_err(|error| error.to_string())?;
        let calls = Arc::downgrade(&self.calls);
        let on_response = Box::new(move |payload: &[u8]| {
            let response = S::Response::decode(payload);
            let result = response.map_err(|error| CallError::Malformed(error.to_string()));
            if let Some(calls) = calls.upgrade() {
                Self::end(&calls, id, result);
            }
        });
        let sent = self.client.call(&payload, on_response);
        sent.map_err(|error| error.to_string())
    }

    /// Whichever of the response and the time-out comes first is the one reply.
    fn end(calls: &Mutex<Calls<S, T>>, id: u64, result: Result<S::Response, CallError>) {
        let open = calls.lock().open.remove(&id);
        if let Some(open) = open {
            open.replies.send(Reply::new(open.call, result));
        }
    }
}
