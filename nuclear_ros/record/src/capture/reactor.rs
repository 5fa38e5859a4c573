//! The reactor that saves failures.

use super::folder::Shelf;
use super::write::{self, WriteError};
use nuclear_ros_core::extend::{Cause, Precondition, Verdict};
use nuclear_ros_core::{BoxError, DropReason, Failure, Inline, Pool};
use nuclear_ros_core::{Reactions, Reactor, Time, Trigger};
use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

/// Saves the arguments of each reaction that panics or returns an `Err`, one file to a failure.
///
/// It encodes and writes on a niced thread of its own, and never replaces or deletes a capture. Its
/// limits count what the folder holds from earlier runs too.
#[derive(Clone, Debug)]
#[must_use]
pub struct CrashCapture {
    folder: PathBuf,
    limits: Limits,
}

#[derive(Clone, Copy, Debug)]
struct Limits {
    per_reaction: usize,
    in_all: usize,
    bytes: u64,
}

impl CrashCapture {
    /// Saves into `folder`, which is created when the plant is built.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let limits = Limits {
            per_reaction: 3,
            in_all: 100,
            bytes: 256 << 20,
        };
        let folder = folder.into();
        Self { folder, limits }
    }

    /// Sets how many captures of one reaction are kept. The default is 3.
    pub fn max_per_reaction(mut self, captures: usize) -> Self {
        self.limits.per_reaction = captures;
        self
    }

    /// Sets how many captures are kept in all. The default is 100.
    pub fn max_captures(mut self, captures: usize) -> Self {
        self.limits.in_all = captures;
        self
    }

    /// Sets how large all captures may be together. The default is 256 MiB.
    pub fn max_bytes(mut self, bytes: u64) -> Self {
        self.limits.bytes = bytes;
        self
    }

    fn save(&mut self, failure: Trigger<Failure>, time: Time) -> Result<(), String> {
        self.try_to_save(&failure, time).map_err(|error| {
            let (reaction, folder) = (&failure.reaction, self.folder.display());
            format!("cannot capture {reaction} in {folder}: {error}")
        })
    }

    fn try_to_save(&self, failure: &Failure, time: Time) -> Result<(), BoxError> {
        let (reaction, limits) = (&failure.reaction, self.limits);
        let shelf = Shelf::new(&self.folder, reaction);
        let stock = shelf.stock()?;
        let is_full = |count: u64, of: &str| {
            let folder = self.folder.display();
            tracing::warn!(
                "{reaction} was not captured: {folder} may hold only {count} {of}. Move some away"
            );
            Ok(())
        };
        if stock.of_reaction >= limits.per_reaction {
            return is_full(limits.per_reaction as u64, "captures of it");
        }
        if stock.in_all >= limits.in_all {
            return is_full(limits.in_all as u64, "captures");
        }
        let room = limits.bytes.saturating_sub(stock.bytes);
        let (bytes, manifest) = match write::to_bytes(failure, time, room) {
            Err(WriteError::TooLarge) => return is_full(limits.bytes, "bytes of captures"),
            capture => capture?,
        };
        let path = shelf.add(&bytes)?;
        tracing::info!("captured {reaction} in {}", path.display());
        for unsaved in manifest.unsaved() {
            tracing::warn!("the capture of {reaction} lacks {unsaved}");
        }
        Ok(())
    }
}

impl Reactor for CrashCapture {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        if let Err(error) = fs::create_dir_all(&self.folder) {
            let folder = self.folder.display();
            return reactions.refuse(format_args!("cannot create {folder}: {error}"));
        }
        reactions.plant().keep_failed_arguments();
        let quota = Quota {
            limits: self.limits,
            admitted: Mutex::default(),
        };
        reactions
            .on(Self::save)
            .declare(|declaration| declaration.precondition(quota))
            .pool(Pool::new("capture").nice(10).ignored_by_idle())
            .inline(Inline::Never);
    }
}

/// Applies the counts to one run, before a task is made. A reaction can fail a thousand times a
/// second, and each waiting task would hold its images.
struct Quota {
    limits: Limits,
    admitted: Mutex<Admitted>,
}

#[derive(Default)]
struct Admitted {
    by_reaction: HashMap<String, usize>,
    in_all: usize,
}

impl Precondition for Quota {
    fn admit(&self, cause: &mut Cause) -> Verdict {
        let Some(failure) = cause.data::<Arc<Failure>>() else {
            return Verdict::Ignore;
        };
        let mut admitted = self.admitted.lock().unwrap_or_else(PoisonError::into_inner);
        let of_reaction = admitted
            .by_reaction
            .get(&failure.reaction)
            .map_or(0, |it| *it);
        if of_reaction >= self.limits.per_reaction || admitted.in_all >= self.limits.in_all {
            return Verdict::Drop(DropReason::Refused("past the limit on captures"));
        }
        (admitted.by_reaction).insert(failure.reaction.clone(), of_reaction + 1);
        admitted.in_all += 1;
        Verdict::Admit
    }
}
