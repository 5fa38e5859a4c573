//! Declares the triggers that are not messages, and when their words start and end.

use crate::Pool;
use crate::extend::{Declaration, Outbox, Outcome, TriggerHandle};
use crate::graph::{Node, Relation};

/// A moment in a plant's life that can trigger reactions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Before anything else, so that settings are in place for the first message.
    Setup,
    /// Next, and before any queued task.
    Startup,
    /// After the plant has drained.
    Shutdown,
}

/// # Triggers
impl Declaration {
    /// Declares a trigger that the word fires itself. `node` stands for it in the graph.
    pub fn trigger_handle(&mut self, node: Node) -> TriggerHandle {
        self.edge(Relation::Trigger, node);
        self.0.other_triggers += 1;
        self.timer_handle()
    }

    /// Like [`trigger_handle`](Self::trigger_handle), with a `hook` that is like
    /// [`on_end`](Self::on_end) but hears only of the tasks that this handle made.
    pub fn followed_trigger_handle(
        &mut self,
        node: Node,
        hook: impl Fn(&Outcome, &mut Outbox) + Send + Sync + 'static,
    ) -> TriggerHandle {
        let follower = u8::try_from(self.0.hooks.followers.len()).ok();
        if follower.is_none() {
            self.refuse("it has more than 256 followed triggers");
        }
        self.0.hooks.followers.push(Box::new(hook));
        TriggerHandle(self.trigger_handle(node).0, follower)
    }

    /// A handle for timers and for resuming causes, which is no trigger of its own.
    pub fn timer_handle(&self) -> TriggerHandle {
        TriggerHandle(self.0.link.clone(), None)
    }

    /// Triggers the reaction at a stage of the plant's life, or on binding if `Setup` or `Startup`
    /// is past. A stage triggers it even while its reactor is switched off, and with `Setup` so do
    /// its other triggers, so that its settings stay current.
    pub fn trigger_at(&mut self, stage: Stage) {
        self.0.other_triggers += 1;
        self.0.stages.push(stage);
    }

    /// Triggers the reaction when `pool`, or else the plant, runs out of work. Its own tasks do not
    /// count as work.
    pub fn trigger_when_idle(&mut self, pool: Option<Pool>) {
        self.0.other_triggers += 1;
        self.0.idle_watches.push(pool);
    }

    /// How many message types and other triggers the reaction has so far.
    pub fn trigger_count(&self) -> usize {
        self.0.subscriptions.len() + self.0.other_triggers
    }

    /// Runs `start` when the plant has run its startup reactions, or on binding if it is running.
    /// It does not run if the reaction has been unbound by then.
    pub fn on_start(&mut self, start: impl FnOnce() + Send + 'static) {
        let reaction = self.handle();
        let start = move || _ = reaction.is_bound().then(start);
        self.0.on_start.push(Box::new(start));
    }

    /// Runs `unbind` when the reaction is unbound, or its plant is dropped.
    pub fn on_unbind(&mut self, unbind: impl FnOnce() + Send + 'static) {
        self.0.hooks.on_unbind.lock().push(Box::new(unbind));
    }

    /// Calls `hook` whenever the reaction comes back on, by its handle or with its reactor. It must
    /// not block, bind or trigger anything.
    pub fn on_enable(&mut self, hook: impl Fn() + Send + Sync + 'static) {
        self.0.hooks.on_enable.push(Box::new(hook));
    }

    /// Binds the reaction disabled.
    pub fn start_disabled(&mut self) {
        self.0.enabled = false;
    }
}
