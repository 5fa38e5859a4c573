//! Co-messages that know about time. They need messages with a [stamp](crate::Message::stamp).

mod interpolated;
mod max_age;
mod nearest;
mod rewind;
mod wait;

pub use interpolated::{Interpolate, Interpolated};
pub use max_age::MaxAge;
pub use nearest::Nearest;

use self::rewind::SinceRewind;
use crate::extend::{Cause, Declaration, RetainedMessage};
use crate::{Clock, DropReason, Message, Time, names};
use std::sync::Arc;

/// How many messages are searched, unless the parameter says otherwise.
const DEFAULT_HISTORY: usize = 256;

/// A message and its stamp.
type Stamped<T> = (Time, Arc<T>);

/// The history of a stamped message type.
pub struct Timeline<T> {
    history: Arc<SinceRewind<T>>,
    clock: Clock,
}

/// The messages on either side of a moment.
enum Around<T> {
    Between(Stamped<T>, Stamped<T>),
    /// The moment is before all messages, after all, or that of this one.
    Beside(Stamped<T>),
}

impl<T: Message> Timeline<T> {
    fn new(declaration: &mut Declaration, depth: usize) -> Self {
        require_stamp::<T>(declaration);
        if depth == 0 {
            declaration.refuse("a history must hold at least one message");
        }
        let clock = declaration.plant().clock().clone();
        let history = SinceRewind::new(declaration.read(depth), depth, &clock);
        wait::offer(declaration, history.clone());
        Self { history, clock }
    }

    /// The moment that a task is aligned to, and the messages around it.
    fn around(&self, cause: &Cause) -> Result<(Time, Around<T>), DropReason> {
        let moment = cause.stamp().unwrap_or_else(|| self.clock.now());
        let around = self.history.inspect(cause.source(), |messages| {
            // Stamps may arrive out of order. Of two equal ones, the later arrival counts.
            let stamped = || {
                messages
                    .clone()
                    .filter_map(|message| Some((message.stamp()?, message)))
            };
            let before = stamped()
                .filter(|(stamp, _)| *stamp <= moment)
                .max_by_key(|(stamp, _)| *stamp);
            let after = stamped()
                .rev()
                .filter(|(stamp, _)| *stamp > moment)
                .min_by_key(|(stamp, _)| *stamp);
            let own = |(stamp, message): (Time, RetainedMessage<'_, T>)| (stamp, message.to_arc());
            match (before, after) {
                (Some(before), Some(after)) if before.0 < moment => {
                    Some(Around::Between(own(before), own(after)))
                }
                _ => before.or(after).map(own).map(Around::Beside),
            }
        });
        Ok((moment, around.ok_or(DropReason::Missing(T::name()))?))
    }
}

fn require_stamp<T: Message>(declaration: &mut Declaration) {
    if !T::STAMPED {
        let name = names::short_type_name(T::name());
        declaration.refuse(format_args!(
            "{name} has no time stamp: give it `#[message(stamp = …)]`"
        ));
    }
}
