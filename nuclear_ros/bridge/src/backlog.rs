//! Messages that wait for a reaction, bounded in number and in bytes, and paced if need be.
//!
//! The scheduler's own queues count tasks, whatever their size. So the messages wait here, and the
//! reaction has one task at a time, which takes the oldest.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use nuclear_ros_core::extend::{Cause, Declaration, Input, Outbox, TriggerHandle};
use nuclear_ros_core::{Clock, DropReason, Inline, StopSignal, Time};
use parking_lot::Mutex;

/// The most bytes that wait in one backlog. The newest message stays, whatever its size.
pub(crate) const MAX_BYTES: usize = 64 << 20;

/// Why messages left a backlog untaken.
#[derive(Clone, Copy)]
pub(crate) enum Loss {
    /// There was no room, or the reaction could not run.
    Dropped,
    /// A newer one came before their time.
    Throttled,
}

pub(crate) struct Backlog<T> {
    depth: usize,
    /// The least time between two messages.
    period: Option<Duration>,
    state: Mutex<State<T>>,
    trigger: TriggerHandle,
    clock: Clock,
    draining: StopSignal,
    on_loss: Box<dyn Fn(Loss, u64) + Send + Sync>,
}

struct State<T> {
    /// Oldest first, each with its size.
    waiting: VecDeque<(T, usize)>,
    bytes: usize,
    awaits: Awaits,
    next_due: Option<Time>,
}

/// What will next move the backlog on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Awaits {
    Start,
    Message,
    Timer,
    Task,
}

/// The cause of a task that takes from the backlog.
pub(crate) struct Turn;

impl<T: Send + 'static> Backlog<T> {
    /// The backlog of the reaction that is being bound. With a `period`, only the newest waits.
    pub(crate) fn bind(
        declaration: &mut Declaration,
        depth: usize,
        period: Option<Duration>,
        on_loss: impl Fn(Loss, u64) + Send + Sync + 'static,
    ) -> Arc<Self> {
        let backlog = Arc::new(Self {
            depth: period.map_or(depth, |_| 1),
            period,
            state: Mutex::new(State {
                waiting: VecDeque::new(),
                bytes: 0,
                awaits: Awaits::Start,
                next_due: None,
            }),
            trigger: declaration.timer_handle(),
            clock: declaration.plant().clock().clone(),
            draining: declaration.plant().stop_signal().clone(),
            on_loss: Box::new(on_loss),
        });
        let [started, ended, unbound] = [(); 3].map(|()| backlog.clone());
        declaration
            .shared::<Oldest<T>>()
            .0
            .get_or_init(|| backlog.clone());
        declaration.set_inline(Inline::Never);
        declaration.on_start(move || started.resume(Awaits::Start, None));
        declaration.on_end(move |_, outbox| ended.resume(Awaits::Task, Some(outbox)));
        declaration.on_unbind(move || unbound.discard());
        backlog
    }

    /// Adds a message, and sees to it that a task will take it.
    pub(crate) fn send(self: &Arc<Self>, message: T, bytes: usize) {
        if self.push(message, bytes) {
            self.fire(None);
        }
    }

    /// Adds a message. If this returns `true`, the caller must make a task of the reaction.
    #[must_use]
    pub(crate) fn push(self: &Arc<Self>, message: T, bytes: usize) -> bool {
        let mut state = self.state.lock();
        let mut displaced = Vec::new();
        while state.waiting.len() >= self.depth || state.bytes + bytes > MAX_BYTES {
            let Some(oldest) = state.pop() else { break };
            displaced.push(oldest);
        }
        state.waiting.push_back((message, bytes));
        state.bytes += bytes;
        let is_unattended = state.awaits == Awaits::Message
            || state.awaits == Awaits::Timer && self.draining.is_raised();
        let next = is_unattended.then(|| self.plan(&mut state));
        drop(state);

        if !displaced.is_empty() {
            let loss = self.period.map_or(Loss::Dropped, |_| Loss::Throttled);
            (self.on_loss)(loss, displaced.len() as u64);
            (self.trigger).count_drops(DropReason::Superseded, displaced.len() as u64);
        }
        next.is_some_and(|next| self.prepare(next))
    }

    /// The oldest message, for the reaction's task.
    fn take(&self) -> Option<T> {
        let mut state = self.state.lock();
        let message = state.pop()?;
        if let Some(period) = self.period {
            // Counting from when it was due keeps the mean rate, however late the tasks run.
            let now = self.clock.timer_time();
            let due = state.next_due.filter(|&due| now < due + period / 2);
            state.next_due = Some(due.unwrap_or(now) + period);
        }
        Some(message)
    }

    /// Whether a message may go round the backlog without overtaking any, or breaking its pace.
    pub(crate) fn is_clear(&self) -> bool {
        self.period.is_none() && self.state.lock().awaits == Awaits::Message
    }

    /// Lets out the message that is waiting for its time, once the plant's timers have stopped.
    pub(crate) fn flush(self: &Arc<Self>) {
        self.resume(Awaits::Timer, None);
    }

    fn resume(self: &Arc<Self>, after: Awaits, outbox: Option<&mut Outbox>) {
        let mut state = self.state.lock();
        let next = (state.awaits == after).then(|| self.plan(&mut state));
        drop(state);
        if next.is_some_and(|next| self.prepare(next)) {
            self.fire(outbox);
        }
    }

    fn plan(&self, state: &mut State<T>) -> Next {
        let is_early = |due: &Time| self.clock.timer_time() < *due && !self.draining.is_raised();
        let (awaits, next) = match state.next_due.filter(is_early) {
            _ if state.waiting.is_empty() => (Awaits::Message, Next::Nothing),
            Some(due) => (Awaits::Timer, Next::TimerAt(due)),
            None => (Awaits::Task, Next::Task),
        };
        state.awaits = awaits;
        next
    }

    /// Sets any timer, and returns whether a task is needed now.
    fn prepare(self: &Arc<Self>, next: Next) -> bool {
        if let Next::TimerAt(due) = next {
            let backlog = self.clone();
            self.trigger.schedule(due, move |_, outbox| {
                backlog.resume(Awaits::Timer, Some(outbox));
                None
            });
        }
        matches!(next, Next::Task)
    }

    fn fire(&self, outbox: Option<&mut Outbox>) {
        let made = match outbox {
            Some(outbox) => self.trigger.fire_into(Turn, outbox),
            None => self.trigger.fire_with(Turn),
        };
        if !made {
            self.discard();
        }
    }

    fn discard(&self) {
        let mut state = self.state.lock();
        let discarded = std::mem::take(&mut state.waiting);
        (state.bytes, state.awaits) = (0, Awaits::Message);
        drop(state);
        (self.on_loss)(Loss::Dropped, discarded.len() as u64);
    }
}

/// What to do once the lock is released.
#[derive(Clone, Copy)]
enum Next {
    Nothing,
    TimerAt(Time),
    Task,
}

impl<T> State<T> {
    fn pop(&mut self) -> Option<T> {
        let (message, bytes) = self.waiting.pop_front()?;
        self.bytes -= bytes;
        Some(message)
    }
}

/// The parameter through which a reaction takes from its backlog.
pub(crate) struct Oldest<T>(Arc<OnceLock<Arc<Backlog<T>>>>);

impl<T: Send + 'static> Oldest<T> {
    pub(crate) fn take(self) -> Option<T> {
        self.0.get()?.take()
    }
}

impl<T> Default for Oldest<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T: Send + 'static> Input for Oldest<T> {
    type State = Self;

    fn bind(declaration: &mut Declaration) -> Self {
        Self(declaration.shared::<Self>().0.clone())
    }

    fn fetch(oldest: &Self, _: &mut Cause) -> Result<Self, DropReason> {
        Ok(Self(oldest.0.clone()))
    }
}
