//! Collects what a test's own thread logs.

use std::cell::RefCell;
use std::fmt::Debug;
use std::sync::Once;
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Level, Metadata, Subscriber};

thread_local!(static LINES: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

/// The result of `code`, and the warnings and errors that it logged.
pub(crate) fn logged<T>(code: impl FnOnce() -> T) -> (T, Vec<String>) {
    // One for all threads: tracing remembers for the whole process whether a line is wanted.
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| tracing::subscriber::set_global_default(Collector).unwrap());
    tracing::callsite::rebuild_interest_cache();
    LINES.take();
    (code(), LINES.take())
}

struct Collector;

impl Subscriber for Collector {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        *metadata.level() <= Level::WARN
    }

    fn event(&self, event: &Event<'_>) {
        event.record(&mut |_: &Field, text: &dyn Debug| {
            LINES.with_borrow_mut(|lines| lines.push(format!("{text:?}")));
        });
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}
