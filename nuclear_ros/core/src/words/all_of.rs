//! `all_of`: wait until every trigger is fresh.

use crate::extend::{Cause, MessageType, Precondition, Verdict};
use crate::sync::Mutex;
use crate::{Binding, DropReason, Source};
use std::collections::BTreeMap;

impl Binding<'_> {
    /// Runs only when each [`Trigger`](crate::Trigger) has been emitted since the last run, and
    /// passes the newest of each. Optional triggers are not waited for.
    ///
    /// With [`per_source`](Self::per_source), a message from no source is fresh for each source, whose
    /// own next trigger then runs the reaction.
    pub fn all_of(self) -> Self {
        self.declare(|declaration| {
            let triggers = declaration.required_triggers().to_vec();
            if triggers.len() < 2 {
                declaration.refuse(
                    "`all_of` needs at least two `Trigger` parameters that are not optional",
                );
            }
            let arrivals = Mutex::new(Arrivals {
                sourceless: vec![0; triggers.len()],
                by_source: BTreeMap::new(),
            });
            declaration.filter(AllOf { triggers, arrivals });
        })
    }
}

struct AllOf {
    triggers: Vec<MessageType>,
    arrivals: Mutex<Arrivals>,
}

/// Each list has an entry for each trigger.
struct Arrivals {
    /// How many have come from no source. Those are fresh for every source.
    sourceless: Vec<u64>,
    /// That count at the source's last run, or `None` once the source has sent one of its own.
    by_source: BTreeMap<Source, Vec<Option<u64>>>,
}

impl Precondition for AllOf {
    fn admit(&self, cause: &mut Cause) -> Verdict {
        if cause.is_resumed() {
            return Verdict::Admit;
        }
        let Arrivals {
            sourceless,
            by_source,
        } = &mut *self.arrivals.lock();
        let seen = by_source.entry(cause.source());
        let seen = seen.or_insert_with(|| vec![Some(0); sourceless.len()]);

        let (mut was_awaited, mut missing) = (false, None);
        for ((&trigger, seen), count) in self.triggers.iter().zip(&mut *seen).zip(&mut *sourceless)
        {
            let is_awaited = *seen == Some(*count);
            if cause.is(trigger) {
                was_awaited |= is_awaited;
                *seen = None;
                *count += u64::from(cause.source() == Source::NONE);
            } else if is_awaited {
                missing.get_or_insert(trigger);
            }
        }
        match missing {
            None => {
                (seen.iter_mut().zip(sourceless)).for_each(|(seen, count)| *seen = Some(*count));
                Verdict::Admit
            }
            Some(_) if was_awaited => Verdict::Ignore,
            Some(missing) => Verdict::Drop(DropReason::Unmatched(missing.name())),
        }
    }
}
