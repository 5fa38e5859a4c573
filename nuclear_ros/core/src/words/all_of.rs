//! `all_of`: wait until every trigger is fresh.

use crate::extend::{Cause, MessageType, Precondition, Verdict};
use crate::sync::Mutex;
use crate::{Binding, DropReason, Source};
use std::collections::BTreeMap;

impl Binding<'_> {
    /// Runs only when each [`Trigger`](crate::Trigger) has been emitted since the last run, and
    /// passes the newest of each. Optional triggers are not waited for.
    pub fn all_of(self) -> Self {
        self.declare(|declaration| {
            let triggers = declaration.required_triggers().to_vec();
            if triggers.len() < 2 {
                declaration.refuse(
                    "`all_of` needs at least two `Trigger` parameters that are not optional",
                );
            }
            let awaited = Mutex::default();
            declaration.filter(AllOf { triggers, awaited });
        })
    }
}

struct AllOf {
    triggers: Vec<MessageType>,
    /// For each source, the triggers that have not come since the last run. Empty means all.
    awaited: Mutex<BTreeMap<Source, Vec<MessageType>>>,
}

impl Precondition for AllOf {
    fn admit(&self, cause: &mut Cause) -> Verdict {
        if cause.is_resumed() {
            return Verdict::Admit;
        }
        let mut by_source = self.awaited.lock();
        let awaited = by_source.entry(cause.source()).or_default();
        if awaited.is_empty() {
            awaited.extend(&self.triggers);
        }
        let before = awaited.len();
        awaited.retain(|&trigger| !cause.is(trigger));
        match awaited.first() {
            None => Verdict::Admit,
            Some(missing) if awaited.len() == before => {
                Verdict::Drop(DropReason::Unmatched(missing.name()))
            }
            Some(_) => Verdict::Ignore,
        }
    }
}
