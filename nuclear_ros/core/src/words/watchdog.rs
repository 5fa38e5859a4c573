//! `watchdog`: run when a message stops coming.

use crate::graph::Node;
use crate::sync::Mutex;
use crate::{Binding, DropReason, Message, Time, names};
use std::sync::Arc;
use std::time::Duration;

impl Binding<'_> {
    /// Runs when no `T` has been emitted for `timeout`, and again each `timeout` while that lasts.
    /// It starts counting when the plant starts.
    ///
    /// To service a watchdog, emit its message: the sensor reading that it guards, or a type made
    /// for the purpose. For one watchdog per camera, add [`in_source`](Self::in_source).
    ///
    /// ```
    /// # use nuclear_ros::{Message, Reactions, Reactor};
    /// # use std::time::Duration;
    /// # #[derive(Message)] struct Sensors;
    /// # #[derive(Message)] struct Relax;
    /// # struct Safety;
    /// impl Reactor for Safety {
    ///     fn install(&mut self, reactions: &mut Reactions<Self>) {
    ///         reactions.on(|_: &Self| Relax).watchdog::<Sensors>(Duration::from_millis(100));
    ///     }
    /// }
    /// ```
    pub fn watchdog<T: Message>(self, timeout: Duration) -> Self {
        self.watchdog_where(timeout, |_: &T| true)
    }

    /// Like [`watchdog`](Self::watchdog), but only the messages that `services` accepts count: those
    /// with one servo's id, say.
    pub fn watchdog_where<T: Message>(
        self,
        timeout: Duration,
        services: impl Fn(&T) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.declare(|declaration| {
            if timeout.is_zero() {
                declaration.refuse("a watchdog's timeout must be positive");
            }
            declaration.finally(|declaration| {
                if declaration.is_per_source() {
                    declaration.refuse(
                        "a watchdog cannot be `per_source`: bind one for each source, with `in_source`",
                    );
                }
            });
            let event = format!("no {} for {timeout:?}", names::short_type_name(T::name()));
            let reaction = declaration.trigger_handle(Node::event(event));
            let clock = declaration.plant().clock().clone();
            let serviced = Arc::new(Mutex::new(None::<Time>));

            let (service, service_clock) = (serviced.clone(), clock.clone());
            declaration.watch(move |message: &T, _| {
                if services(message) {
                    *service.lock() = Some(service_clock.timer_time());
                }
            });
            // A service only notes the time. The timer finds that out when it is due, and moves.
            declaration.on_start(move || {
                reaction
                    .clone()
                    .schedule(clock.timer_time() + timeout, move |_, outbox| {
                        let now = clock.timer_time();
                        let renewed = serviced.lock().take().map(|serviced| serviced + timeout);
                        renewed.filter(|&due| due > now).or_else(|| {
                            match reaction.is_waiting() {
                                true => reaction.count_drops(DropReason::MissedTick, 1),
                                false => _ = reaction.fire_into((), outbox),
                            }
                            Some(now + timeout)
                        })
                    });
            });
        })
    }
}
