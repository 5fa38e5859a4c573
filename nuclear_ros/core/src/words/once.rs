//! `once`: run one time.

use crate::extend::{Cause, Outcome, Precondition, Verdict};
use crate::sync::Mutex;
use crate::{Binding, DropReason, Source};
use std::sync::Arc;

impl Binding<'_> {
    /// Runs the reaction one time, and then unbinds it, even if it panicked or returned an error. A
    /// trigger that is dropped does not count.
    ///
    /// To try until it succeeds, bind it [`single`](Self::single) and let it unbind itself through
    /// its [`ReactionHandle`](crate::ReactionHandle).
    pub fn once(self) -> Self {
        self.declare(|declaration| {
            let turn = Arc::new(Mutex::new(Turn::Free));
            declaration.precondition(Once(turn.clone()));
            let handle = declaration.handle();
            declaration.on_outcome(move |outcome| {
                if !matches!(outcome, Outcome::Dropped(_)) {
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
