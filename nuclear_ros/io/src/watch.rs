//! Turns one descriptor's readiness into tasks of one reaction, one at a time.
//!
//! A watch looks at its descriptor when the poller says so, and when its task has ended. While
//! that task exists the descriptor is not armed: the kernel holds whatever arrives meanwhile.

use crate::lock;
use crate::poller::Registration;
use nuclear_ros_core::extend::{Declaration, Outbox, Outcome, TriggerHandle};
use nuclear_ros_core::graph::Node;
use nuclear_ros_core::{DropReason, PlantHandle, ReactionHandle};
use rustix::event::PollFlags;
use std::io;
use std::os::fd::AsFd;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

/// The pause before another try at something that is still ready, so that a fault is no busy loop.
const RETRY_PAUSE: Duration = Duration::from_millis(10);

/// What a word makes of its descriptor.
pub(crate) trait Endpoint: Send + 'static {
    /// The parameter that it gives the reaction.
    type Event: Send + 'static;

    /// Whether taking an event removes it from the descriptor. If not, it is offered until handled.
    const CONSUMES: bool;

    /// Whether events wait while the reaction is disabled. If not, they are dropped.
    const WAITS_WHILE_DISABLED: bool;

    fn descriptor(&self) -> Arc<dyn AsFd + Send + Sync>;

    fn interest(&self) -> PollFlags {
        PollFlags::IN
    }

    /// The next event, without blocking. What it skips is counted through `reaction`.
    fn take(&mut self, reaction: &TriggerHandle) -> io::Result<Option<Self::Event>>;

    /// Hears that the reaction has run on the last event, and returns whether more can follow.
    fn handled(&mut self) -> bool {
        true
    }
}

struct Watch<E> {
    name: String,
    reaction: TriggerHandle,
    handle: ReactionHandle,
    plant: PlantHandle,
    triggers: Arc<LiveTriggers>,
    /// `None` once the watch has ended. Not locked while firing, since the task may run inline.
    open: Mutex<Option<Open<E>>>,
}

/// How many of a reaction's triggers can still fire.
#[derive(Default)]
struct LiveTriggers(AtomicUsize);

struct Open<E> {
    registration: Registration,
    endpoint: E,
    phase: Phase,
    /// Whether the last look failed, and that has been logged.
    is_faulty: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Waiting for the plant to start, a task to end or a pause to pass.
    Busy,
    /// Waiting for the poller.
    Armed,
    /// Waiting for the reaction to be enabled.
    Parked,
}

/// Makes `endpoint` trigger the reaction. `node` stands for it in the graph and the log.
pub(crate) fn watch<E: Endpoint>(
    declaration: &mut Declaration,
    node: Node,
    endpoint: E,
) -> io::Result<()> {
    let name = format!("{} on {} {}", declaration.name(), node.kind(), node.name());
    let watch = Arc::new_cyclic(|watch: &Weak<Watch<E>>| {
        let watch = watch.clone();
        let reaction = declaration.followed_trigger_handle(node, move |outcome, outbox| {
            if let Some(watch) = watch.upgrade() {
                watch.task_ended(outcome, outbox);
            }
        });
        Watch {
            name,
            reaction,
            handle: declaration.handle(),
            plant: declaration.plant().clone(),
            triggers: declaration.shared::<Arc<LiveTriggers>>().clone(),
            open: Mutex::new(None),
        }
    });
    let [notified, started, enabled, unbound] = [(); 4].map(|()| watch.clone());
    let notify = move || notified.notified();
    let registration = Registration::new(&watch.plant, endpoint.descriptor(), notify)?;

    declaration.on_start(move || started.arm_if(Phase::Busy));
    declaration.on_enable(move || enabled.arm_if(Phase::Parked));
    declaration.on_unbind(move || *lock(&unbound.open) = None);
    declaration.finally(move |declaration| {
        watch.triggers.0.store(declaration.trigger_count(), Relaxed);
        *lock(&watch.open) = Some(Open {
            registration,
            endpoint,
            phase: Phase::Busy,
            is_faulty: false,
        });
    });
    Ok(())
}

impl<E: Endpoint> Watch<E> {
    fn notified(self: &Arc<Self>) {
        self.look(Phase::Armed, |event| self.reaction.fire_with(event));
    }

    /// Looks again from a worker, which can then run the next task with no wake-up.
    fn resume(self: &Arc<Self>, outbox: &mut Outbox) {
        self.look(Phase::Busy, |event| self.reaction.fire_into(event, outbox));
    }

    fn look(self: &Arc<Self>, expected: Phase, fire: impl FnOnce(E::Event) -> bool) {
        let mut guard = lock(&self.open);
        let Some(open) = guard.as_mut().filter(|open| open.phase == expected) else {
            return;
        };
        open.phase = Phase::Busy;
        if self.plant.stop_signal().is_raised() {
            return;
        }
        // Under the lock that enabling takes, so that it cannot be missed.
        if E::WAITS_WHILE_DISABLED && !self.handle.is_enabled() {
            open.phase = Phase::Parked;
            return;
        }
        let taken = open.endpoint.take(&self.reaction);
        let was_faulty = std::mem::replace(&mut open.is_faulty, taken.is_err());
        drop(guard);

        match taken.map(|event| event.map(fire)) {
            Ok(Some(true)) => {}
            Ok(Some(false)) => self.not_handled(),
            Ok(None) => self.arm_if(Phase::Busy),
            Err(error) => {
                let reason = DropReason::Refused("the system refused, and it was tried again");
                self.reaction.count_drops(reason, 1);
                if !was_faulty {
                    tracing::warn!("{}: {error}; it keeps trying", self.name);
                }
                self.pause();
            }
        }
    }

    fn task_ended(self: &Arc<Self>, outcome: &Outcome, outbox: &mut Outbox) {
        if matches!(outcome, Outcome::Dropped(_)) {
            return self.not_handled();
        }
        let ended = lock(&self.open).take_if(|open| !open.endpoint.handled());
        match ended {
            Some(_) if self.triggers.0.fetch_sub(1, Relaxed) == 1 => self.handle.unbind(),
            Some(_) => {}
            None if E::CONSUMES || matches!(outcome, Outcome::Completed) => self.resume(outbox),
            None => self.pause(),
        }
    }

    fn not_handled(self: &Arc<Self>) {
        match E::CONSUMES {
            true => self.arm_if(Phase::Busy),
            false => self.pause(),
        }
    }

    fn pause(self: &Arc<Self>) {
        let watch = self.clone();
        let due = self.plant.clock().timer_time() + RETRY_PAUSE;
        self.reaction.schedule(due, move |_, outbox| {
            watch.resume(outbox);
            None
        });
    }

    fn arm_if(&self, expected: Phase) {
        let armed = match &mut *lock(&self.open) {
            Some(open) if open.phase == expected => {
                open.phase = Phase::Armed;
                open.registration.arm(open.endpoint.interest())
            }
            _ => Ok(()),
        };
        if let Err(error) = armed {
            tracing::error!("{} is no longer watched: {error}", self.name);
        }
    }
}
