//! `once`: run one time.

use crate::extend::{Cause, Outcome, Precondition, Verdict};
use crate::sync::Mutex;
use crate::{Binding, DropReason, Source};
use std::sync::Arc;

impl Binding<'_> {
    /// Runs the reaction one task at a time until one returns normally, and then unbinds it. After a
    /// panic or an error it stays bound, and the next trigger tries again.
    pub fn once(self) -> Self {
        self.declare(|declaration| {
            let turn = Arc::new(Mutex::new(Turn::Free));
            declaration.precondition(Once(turn.clone()));
            let handle = declaration.handle();
            declaration.on_outcome(move |outcome| {
                if matches!(outcome, Outcome::Completed) {
                    *turn.lock() = Turn::Spent;
                    handle.unbind();
                }
            });
        })
    }
}

#[derive(PartialEq, Eq)]
enum Turn {
    Free,
    Taken,
    /// Unbinding is not enough, since another thread's emit may be past that check.
    Spent,
}

/// One turn, for all sources together.
struct Once(Arc<Mutex<Turn>>);

impl Precondition for Once {
    fn admit(&self, _: &mut Cause) -> Verdict {
        let mut turn = self.0.lock();
        match *turn {
            Turn::Free => {
                *turn = Turn::Taken;
                Verdict::Admit
            }
            Turn::Taken => Verdict::Drop(DropReason::Limit(1)),
            Turn::Spent => Verdict::Drop(DropReason::Disabled),
        }
    }

    fn release(&self, _: Source) {
        let mut turn = self.0.lock();
        if *turn == Turn::Taken {
            *turn = Turn::Free;
        }
    }
}
