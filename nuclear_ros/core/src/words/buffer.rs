//! `single` and `buffer`: refuse new tasks while enough exist.

use crate::extend::{Cause, Precondition, Verdict};
use crate::sync::Mutex;
use crate::{Binding, DropReason, Source};

impl Binding<'_> {
    /// Drops new triggers while a task of this reaction is waiting or running.
    ///
    /// To drop the older one instead, see [`keep_newest`](Self::keep_newest).
    pub fn single(self) -> Self {
        self.buffer(1).declare(|declaration| {
            declaration.finally(|declaration| {
                if !declaration.is_per_source() {
                    declaration.run_one_at_a_time();
                }
            });
        })
    }

    /// Drops new triggers while `tasks` of this reaction are waiting or running.
    pub fn buffer(self, tasks: usize) -> Self {
        self.declare(|declaration| {
            if tasks == 0 {
                declaration.refuse("a buffer must hold at least one task");
            }
            declaration.precondition(Buffer {
                limit: tasks,
                live: Mutex::default(),
            });
        })
    }
}

struct Buffer {
    limit: usize,
    /// The tasks that exist, for each source.
    live: Mutex<Vec<(Source, usize)>>,
}

impl Buffer {
    fn count<R>(&self, source: Source, change: impl FnOnce(&mut usize) -> R) -> R {
        let mut live = self.live.lock();
        let known = live.iter().position(|(other, _)| *other == source);
        let position = known.unwrap_or_else(|| {
            live.push((source, 0));
            live.len() - 1
        });
        change(&mut live[position].1)
    }
}

impl Precondition for Buffer {
    fn admit(&self, cause: &mut Cause) -> Verdict {
        self.count(cause.source(), |tasks| {
            if *tasks >= self.limit {
                return Verdict::Drop(DropReason::Limit(self.limit));
            }
            *tasks += 1;
            Verdict::Admit
        })
    }

    fn release(&self, source: Source) {
        self.count(source, |tasks| *tasks -= 1);
    }
}
