//! Messages that are made only if something reads them.
//!
//! Deferring a message moves the store's newest ones to the shelf, and leaves its window empty. So
//! a reader looks here only after it has found nothing, and other types never pay for the shelf.

use crate::Source;
use crate::extend::Shared;
use crate::sync::Mutex;
use smallvec::SmallVec;
use std::sync::{Arc, OnceLock};

/// The most unmade messages, and about the most bytes that they hold, for one type.
const MAX_UNMADE: (usize, usize) = (256, 16 << 20);

/// Reports why a message could not be made. It may emit, so it runs with no lock held.
pub(crate) type Complaint = Box<dyn FnOnce()>;

type Recipe = Box<dyn FnOnce() -> Result<Option<Shared>, Complaint> + Send>;

pub(crate) struct Entry {
    source: Source,
    bytes: usize,
    recipe: Mutex<Option<Recipe>>,
    /// `None` inside if the recipe gave nothing.
    message: OnceLock<Option<Shared>>,
}

impl Entry {
    pub(crate) fn unmade(source: Source, bytes: usize, recipe: Recipe) -> Self {
        Self {
            source,
            bytes,
            recipe: Mutex::new(Some(recipe)),
            message: OnceLock::new(),
        }
    }

    pub(super) fn made(source: Source, message: Shared) -> Self {
        Self {
            source,
            bytes: 0,
            recipe: Mutex::new(None),
            message: OnceLock::from(Some(message)),
        }
    }

    pub(super) fn source(&self) -> Source {
        self.source
    }

    /// Runs the recipe, or waits for the reader that is running it.
    pub(super) fn make(&self, complaints: &mut Vec<Complaint>) -> Option<Shared> {
        let make = || {
            let recipe = self.recipe.lock().take()?;
            recipe().unwrap_or_else(|complaint| {
                complaints.push(complaint);
                None
            })
        };
        self.message.get_or_init(make).clone()
    }
}

pub(super) type Entries = SmallVec<[Arc<Entry>; 2]>;

/// Entries, oldest first. Older ones stay until a newer one of their source has turned out good.
pub(super) struct Shelf(Vec<Arc<Entry>>);

impl Shelf {
    pub(super) fn new() -> Self {
        Self(Vec::new())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn has_room(&self) -> bool {
        let bytes = self.0.iter().map(|entry| entry.bytes);
        self.0.len() < MAX_UNMADE.0 && bytes.fold(0, usize::saturating_add) < MAX_UNMADE.1
    }

    pub(super) fn push(&mut self, entry: Entry) {
        self.0.push(Arc::new(entry));
    }

    /// The entries of `source`, or of all sources.
    pub(super) fn of(&self, source: Option<Source>) -> Entries {
        let wanted = |entry: &&Arc<Entry>| source.is_none_or(|source| source == entry.source);
        self.0.iter().filter(wanted).cloned().collect()
    }

    /// Removes and returns the entries that no reader can need any more.
    #[must_use = "they are to be dropped outside the store's lock"]
    pub(super) fn tidy(&mut self) -> Vec<Arc<Entry>> {
        let mut settled = SmallVec::<[Source; 4]>::new();
        let is_useless = |entry: &mut Arc<Entry>| match entry.message.get() {
            _ if settled.contains(&entry.source) => true,
            Some(None) => true,
            Some(Some(_)) => {
                settled.push(entry.source);
                false
            }
            None => false,
        };
        self.0.reverse();
        let useless = self.0.extract_if(.., is_useless).collect();
        self.0.reverse();
        useless
    }
}
