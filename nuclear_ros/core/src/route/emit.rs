//! Emitting from the middle of a callback, or from outside the plant.

use super::Route;
use super::delayed::Delayed;
use crate::extend::{Cause, Declaration, Input, Outbox, Sender};
use crate::plant::Plant;
use crate::scheduler::Timer;
use crate::{Clock, DropReason, Message, Probe, Source, Time};
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// Emits messages of one type.
///
/// Returning a message is the usual way to emit it, and the fastest. Take an `Emit` as a parameter
/// to emit in mid-callback, so that other workers can start on the message at once. Threads of your
/// own get one from [`Reactions::emitter`](crate::Reactions::emitter) or
/// [`Builder::emitter`](crate::Builder::emitter).
///
/// ```
/// # use nuclear_ros::{Emit, Message, Probe, Trigger};
/// # #[derive(Message)] struct Image { rows: u32 }
/// # #[derive(Message)] struct Row(u32);
/// # struct Splitter;
/// impl Splitter {
///     fn split(&self, image: Trigger<Image>, rows: Emit<Row>) {
///         (0..image.rows).for_each(|row| rows.send(Row(row)));
///     }
/// }
///
/// let rows = Probe::new();
/// Splitter.split(Trigger::new(Image { rows: 3 }), rows.emitter());
/// assert_eq!(rows.take().len(), 3);
/// ```
///
/// Every method takes a message or an `Arc` of one, and none blocks. A message emitted before the
/// plant starts is delivered when it does.
pub struct Emit<T> {
    target: Target<T>,
    sender: Sender,
}

enum Target<T> {
    Route(Arc<Route<T>>),
    Probe(Probe<T>),
}

impl<T: Message> Emit<T> {
    pub(crate) fn new(route: Arc<Route<T>>, sender: Sender) -> Self {
        let target = Target::Route(route);
        Self { target, sender }
    }

    pub(crate) fn to_probe(probe: Probe<T>) -> Self {
        Self {
            target: Target::Probe(probe),
            sender: Sender::OUTSIDE,
        }
    }

    /// Queues a task for each reaction that the message triggers.
    pub fn send(&self, message: impl Into<Arc<T>> + Send + 'static) {
        self.emit(message, |plant, route, message, sender| {
            let mut outbox = Outbox::new();
            route.deliver(message, sender, &mut outbox);
            plant.scheduler.submit(&mut outbox);
        });
    }

    /// Runs the triggered reactions on this thread, in binding order, before returning.
    ///
    /// A reaction is queued instead if its reactor or group is busy or has tasks waiting, if it is
    /// bound with [`Inline::Never`](crate::Inline::Never), or if inline tasks are already nested
    /// 32 deep.
    pub fn inline(&self, message: impl Into<Arc<T>> + Send + 'static) {
        self.emit(message, |plant, route, message, sender| {
            let mut outbox = Outbox::new();
            route.deliver(message, sender, &mut outbox);
            plant.scheduler.submit_inline(&mut outbox);
        });
    }

    /// Sends the message after `delay` on the plant's clock, unless the plant has stopped by then.
    pub fn after(&self, delay: Duration, message: impl Into<Arc<T>>) {
        self.delay(message.into(), move |clock| clock.timer_time() + delay);
    }

    /// Sends the message when the plant's clock reaches `time`, or soon if it has.
    pub fn at(&self, time: Time, message: impl Into<Arc<T>>) {
        self.delay(message.into(), move |clock| clock.to_timer_time(time));
    }

    /// Whether anything reacts to `T` or reads it now, so that a costly one is worth making.
    pub fn is_heard(&self) -> bool {
        match &self.target {
            Target::Route(route) => route.is_heard(),
            Target::Probe(_) => true,
        }
    }

    /// An emitter whose messages come from `source`, for a reactor that serves several.
    #[must_use]
    pub fn in_source(&self, source: impl Into<Source>) -> Self {
        let mut emit = self.clone();
        emit.sender.source = source.into();
        emit
    }

    fn delay(&self, message: Arc<T>, due: impl FnOnce(&Clock) -> Time + Send + 'static) {
        self.emit(message, move |plant, route, message, sender| {
            let limit = plant.settings.queue_limit;
            if let Some(delayed) = Delayed::new(route, message, sender, limit) {
                let timer = Timer::once(due(&plant.clock), |outbox| delayed.deliver(outbox));
                plant.scheduler.add_timer(timer);
            }
        });
    }

    #[inline]
    fn emit<M: Into<Arc<T>> + Send + 'static>(
        &self,
        message: M,
        how: impl FnOnce(&Plant, &Arc<Route<T>>, M, Sender) + Send + 'static,
    ) {
        let sender = self.sender;
        match &self.target {
            Target::Route(route) => match route.dock.started_plant() {
                Some(plant) => how(plant, route, message, sender),
                None => {
                    let held = route.clone();
                    let emit = move |plant: &Plant| how(plant, &held, message, sender);
                    route.dock.hold(Box::new(emit));
                }
            },
            Target::Probe(probe) => probe.record(message.into()),
        }
    }
}

impl<T: Message> Input for Emit<T> {
    type State = Self;

    fn bind(declaration: &mut Declaration) -> Self {
        declaration.emitter()
    }

    #[inline]
    fn fetch(emit: &Self, cause: &mut Cause) -> Result<Self, DropReason> {
        Ok(emit.in_source(cause.source()))
    }
}

impl<T> Clone for Emit<T> {
    #[inline]
    fn clone(&self) -> Self {
        let target = match &self.target {
            Target::Route(route) => Target::Route(route.clone()),
            Target::Probe(probe) => Target::Probe(probe.clone()),
        };
        let sender = self.sender;
        Self { target, sender }
    }
}

impl<T: Message> fmt::Debug for Emit<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Emit<{}>", T::name())
    }
}
