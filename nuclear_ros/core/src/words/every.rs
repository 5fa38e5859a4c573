//! `every`: run periodically.

use crate::extend::{Outbox, TriggerHandle};
use crate::graph::Node;
use crate::{Binding, Clock, DropReason, Time};
use std::time::Duration;

impl Binding<'_> {
    /// Runs every `period` on the plant's clock, first one period after the plant starts. Deadlines
    /// follow from each other, so they do not drift.
    ///
    /// A tick is skipped, and counted, if the one after it is already due or a task of the reaction
    /// is still waiting. So a stall is not followed by a burst.
    pub fn every(self, period: Duration) -> Self {
        self.ticking(period, false)
    }

    /// Like [`every`](Self::every), `hertz` times a second.
    pub fn at_rate(self, hertz: f64) -> Self {
        match Duration::try_from_secs_f64(hertz.recip()) {
            Ok(period) => self.every(period),
            Err(_) => {
                self.declare(|it| it.refuse(format_args!("a rate must be positive, found {hertz}")))
            }
        }
    }

    /// Like [`every`](Self::every), but runs once for each tick however late that is.
    pub fn every_catching_up(self, period: Duration) -> Self {
        self.ticking(period, true)
    }

    fn ticking(self, period: Duration, catches_up: bool) -> Self {
        self.declare(|declaration| {
            if period.is_zero() {
                declaration.refuse("a period must be positive: to run without pause, use `always`");
            }
            let ticker = Ticker {
                reaction: declaration.trigger_handle(Node::event(
                    format!("every {period:.3?}").replace(".000", ""),
                )),
                clock: declaration.plant().clock().clone(),
                period,
                catches_up,
            };
            declaration.on_start(move || {
                let (reaction, first) =
                    (ticker.reaction.clone(), ticker.clock.timer_time() + period);
                reaction.schedule(first, move |due, outbox| ticker.tick(due, outbox));
            });
        })
    }
}

struct Ticker {
    reaction: TriggerHandle,
    clock: Clock,
    period: Duration,
    catches_up: bool,
}

impl Ticker {
    /// Returns when the next tick is due.
    fn tick(&self, mut due: Time, outbox: &mut Outbox) -> Option<Time> {
        let mut missed = 0;
        let mut fires = true;
        if !self.catches_up {
            let (late, period) = (
                (self.clock.timer_time() - due).as_nanos(),
                self.period.as_nanos(),
            );
            // A `Time` is 64 bits, so the quotient and the product fit.
            missed = (late / period) as u64;
            due += Duration::from_nanos((late - late % period) as u64);
            fires = !self.reaction.is_waiting();
        }
        if fires {
            self.reaction.fire_into((), outbox);
        } else {
            missed += 1;
        }
        if missed > 0 {
            self.reaction.count_drops(DropReason::MissedTick, missed);
        }
        Some(due + self.period).filter(|next| *next > due)
    }
}
