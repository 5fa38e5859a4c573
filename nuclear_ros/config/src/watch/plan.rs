//! Works out what to watch, so that any change to what a path leads to is noticed.

use rustix::fs::inotify::WatchFlags;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::path::{self, Component, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

const ITSELF: WatchFlags = WatchFlags::MOVE_SELF.union(WatchFlags::DELETE_SELF);
const ENTRIES: WatchFlags = WatchFlags::CREATE
    .union(WatchFlags::DELETE)
    .union(WatchFlags::MOVE);
const CONTENT: WatchFlags = WatchFlags::MODIFY
    .union(WatchFlags::CLOSE_WRITE)
    .union(WatchFlags::ATTRIB);

/// What is of interest about one file or folder.
#[derive(Clone, PartialEq)]
pub(super) struct Interest {
    pub(super) events: WatchFlags,
    /// In a folder, the only entries that matter.
    pub(super) names: BTreeSet<OsString>,
}

#[derive(Default, PartialEq)]
pub(super) struct Plan(pub(super) BTreeMap<PathBuf, Interest>);

impl Plan {
    pub(super) fn new(paths: &[PathBuf]) -> Self {
        let mut plan = Self::default();
        for path in paths.iter().flat_map(path::absolute) {
            plan.follow(path);
        }
        plan
    }

    /// Walks the path as the kernel does. A folder on the way is watched for its entries only where
    /// the next step is a link, is missing or is the file, so a busy `/tmp` wakes nobody.
    fn follow(&mut self, mut rest: PathBuf) {
        let mut folder = PathBuf::new();
        let mut links = 0;
        loop {
            let mut components = rest.components();
            let Some(step) = components.next() else {
                return;
            };
            let mut after = components.as_path().to_owned();
            match step {
                Component::Normal(name) => {
                    let entry = folder.join(name);
                    if let Ok(target) = fs::read_link(&entry) {
                        self.add(&folder, ENTRIES).names.insert(name.to_owned());
                        links += 1;
                        if links > MAX_LINKS {
                            return;
                        }
                        after = target.join(after);
                    } else if after.as_os_str().is_empty() {
                        self.add(&folder, ENTRIES | CONTENT)
                            .names
                            .insert(name.to_owned());
                        // A write through a hard link or a bind mount is not told to this folder.
                        if entry.is_file() {
                            self.add(&entry, CONTENT);
                        }
                    } else if entry.is_dir() {
                        self.add(&entry, ITSELF);
                        folder = entry;
                    } else {
                        self.add(&folder, ENTRIES).names.insert(name.to_owned());
                        return;
                    }
                }
                Component::ParentDir => _ = folder.pop(),
                Component::CurDir => {}
                root => folder.push(root),
            }
            rest = after;
        }
    }

    fn add(&mut self, path: &path::Path, events: WatchFlags) -> &mut Interest {
        let names = BTreeSet::new();
        let interest = self
            .0
            .entry(path.to_owned())
            .or_insert(Interest { events, names });
        interest.events |= events;
        interest
    }
}
