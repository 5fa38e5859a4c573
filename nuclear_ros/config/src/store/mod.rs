//! Keeps a plant's last good values, and tells reactions and listeners when they change.

mod file;
mod reader;

pub(crate) use file::FileName;
pub(crate) use reader::Reader;

use crate::error::unknown;
use crate::tree::Node;
use crate::watch::Watcher;
use crate::{ConfigError, Layers, Setting};
use file::{Change, File};
use indexmap::IndexMap;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// By dotted name, oldest first.
type Overrides = IndexMap<String, Node>;
type Listener = Arc<dyn Fn(&[Setting], &[String]) + Send + Sync>;

/// What to do with an override that belongs to no file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Strangers {
    Refuse,
    Keep,
}

pub(crate) struct Store {
    folders: Vec<PathBuf>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    files: Vec<File>,
    overrides: Overrides,
    listeners: Vec<Listener>,
    unannounced: VecDeque<Change>,
    is_announcing: bool,
    wants_watcher: bool,
    watcher: Option<Watcher>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// # Readers
impl Store {
    pub(crate) fn new(layers: &Layers) -> Self {
        let folders = layers.folders();
        let state = Mutex::new(State {
            wants_watcher: layers.watched && !folders.is_empty(),
            ..State::default()
        });
        Self { folders, state }
    }

    /// Reads the reader's file for it, or says what is wrong.
    pub(crate) fn add(&self, reader: &Arc<Reader>) -> Result<(), String> {
        let mut state = lock(&self.state);
        let State {
            files, overrides, ..
        } = &mut *state;
        let own = &reader.file;
        let overlaps = |file: &File| {
            file.name
                .rest_of(&own.prefix)
                .or(own.rest_of(&file.name.prefix))
                .is_some()
        };
        let index = match files.iter().position(overlaps) {
            Some(index) if files[index].name.path == own.path => index,
            Some(index) => {
                let (own, other) = (&own.path, &files[index].name.path);
                return Err(format!(
                    "values of {own} and {other} could have the same names: rename one"
                ));
            }
            None => {
                let file = File::open(own.clone(), &self.folders);
                files.push(file.map_err(|error| error.to_string())?);
                files.len() - 1
            }
        };
        // If this fails, the binding is undone and `remove` takes the reader out again.
        let file = &mut files[index];
        file.readers.push(reader.clone());
        let readings = file.try_out(&file.layers, overrides);
        let mut change = Change::default();
        file.accept(readings.map_err(|error| error.to_string())?, &mut change);
        state.unannounced.push_back(change);
        self.announce(state);
        Ok(())
    }

    /// Lets changes trigger the reader, and watches its file.
    pub(crate) fn start(self: &Arc<Self>, reader: &Reader) {
        reader.start();
        let mut state = lock(&self.state);
        if std::mem::take(&mut state.wants_watcher) {
            let watcher = Watcher::spawn(self.clone());
            let warn = |error: &_| tracing::warn!("edits to configuration need a restart: {error}");
            state.watcher = watcher.inspect_err(warn).ok();
        }
        state.watcher.iter().for_each(Watcher::refresh);
        state.unannounced.push_back(Change::default());
        self.announce(state);
    }

    pub(crate) fn remove(&self, reader: &Arc<Reader>) {
        let mut state = lock(&self.state);
        let mut change = Change::default();
        state.files.retain_mut(|file| {
            file.readers.retain(|other| !Arc::ptr_eq(other, reader));
            if file.readers.is_empty() {
                file.accept(Vec::new(), &mut change);
            }
            !file.readers.is_empty()
        });
        state.unannounced.push_back(change);
        self.announce(state);
    }

    /// Ends the watching, and drops the listeners, which may hold the store themselves.
    pub(crate) fn close(&self) {
        let state = std::mem::take(&mut *lock(&self.state));
        drop(state);
    }
}

/// # Values
impl Store {
    pub(crate) fn list(&self) -> Vec<Setting> {
        let state = lock(&self.state);
        let settings = state.files.iter().flat_map(|file| file.settings.values());
        settings.cloned().collect()
    }

    pub(crate) fn get(&self, name: &str) -> Option<Setting> {
        let state = lock(&self.state);
        state
            .files
            .iter()
            .find_map(|file| file.settings.get(name).cloned())
    }

    pub(crate) fn set(
        &self,
        values: Vec<(String, Node)>,
        strangers: Strangers,
    ) -> Result<(), ConfigError> {
        let state = lock(&self.state);
        let mut overrides = state.overrides.clone();
        for (name, node) in &values {
            let is_known = state
                .files
                .iter()
                .any(|file| file.name.rest_of(name).is_some());
            if !is_known && strangers == Strangers::Refuse {
                let known = state.files.iter().flat_map(|file| file.settings.keys());
                let cause = unknown("setting", name, known.map(String::as_str));
                return Err(ConfigError::new(&node.origin, cause));
            }
            // It goes last, so that it also wins over an older override of its whole section.
            overrides.shift_remove(name);
            overrides.insert(name.clone(), node.clone());
        }
        self.replace_overrides(state, overrides)
    }

    pub(crate) fn unset<'a>(
        &self,
        names: impl Iterator<Item = &'a str>,
    ) -> Result<(), ConfigError> {
        let state = lock(&self.state);
        let mut overrides = state.overrides.clone();
        for name in names {
            overrides.shift_remove(name);
        }
        self.replace_overrides(state, overrides)
    }

    fn replace_overrides<'a>(
        &'a self,
        mut state: MutexGuard<'a, State>,
        overrides: Overrides,
    ) -> Result<(), ConfigError> {
        let readings = state
            .files
            .iter()
            .map(|file| file.try_out(&file.layers, &overrides));
        let readings = readings.collect::<Result<Vec<_>, _>>()?;
        let mut change = Change::default();
        for (file, readings) in state.files.iter_mut().zip(readings) {
            file.accept(readings, &mut change);
        }
        state.overrides = overrides;
        state.unannounced.push_back(change);
        // An edit that was refused may have clashed with nothing but an old override.
        if state.files.iter().any(|file| file.fault.is_some()) {
            state.watcher.iter().for_each(Watcher::refresh);
        }
        self.announce(state);
        Ok(())
    }

    /// Every path at which a file would be read.
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        let state = lock(&self.state);
        state
            .files
            .iter()
            .flat_map(|file| file.paths.clone())
            .collect()
    }

    /// Reads all files again, and takes them if `is_settled` then says that none was being written.
    pub(crate) fn reload(&self, is_settled: impl FnOnce() -> bool) -> Result<(), ConfigError> {
        let mut state = lock(&self.state);
        let State {
            files,
            overrides,
            unannounced,
            ..
        } = &mut *state;
        let loaded: Vec<_> = files.iter().map(File::load).collect();
        if !is_settled() {
            return Ok(());
        }
        for (file, layers) in files.iter_mut().zip(loaded) {
            let tried = layers.and_then(|layers| Ok((file.try_out(&layers, overrides)?, layers)));
            match tried {
                Ok((readings, layers)) => {
                    let was_refused = file.fault.take().is_some();
                    if was_refused || layers != file.layers {
                        tracing::info!("{} has been read again", file.name.path);
                    }
                    file.layers = layers;
                    let mut change = Change::default();
                    file.accept(readings, &mut change);
                    unannounced.push_back(change);
                }
                Err(fault) if file.fault.as_ref() == Some(&fault) => {}
                Err(fault) => {
                    tracing::error!("{fault}; the last good values stay");
                    file.fault = Some(fault);
                }
            }
        }
        let fault = files.iter().find_map(|file| file.fault.clone());
        self.announce(state);
        fault.map_or(Ok(()), Err)
    }
}

/// # Changes
impl Store {
    pub(crate) fn listen(&self, listener: Listener) {
        lock(&self.state).listeners.push(listener);
    }

    /// Tells reactions and listeners, with the lock released so that they may use the store. One
    /// thread does so at a time, which keeps the changes in order.
    fn announce<'a>(&'a self, mut state: MutexGuard<'a, State>) {
        if std::mem::replace(&mut state.is_announcing, true) {
            return;
        }
        while let Some(Change { changed, removed }) = state.unannounced.pop_front() {
            let readers: Vec<_> = state
                .files
                .iter()
                .flat_map(|file| file.readers.clone())
                .collect();
            let listeners = state.listeners.clone();
            drop(state);
            readers.into_iter().for_each(|reader| reader.deliver());
            for listener in listeners {
                let tell = AssertUnwindSafe(|| listener(&changed, &removed));
                if changed.len() + removed.len() > 0 && catch_unwind(tell).is_err() {
                    tracing::error!("a listener to configuration panicked");
                }
            }
            state = lock(&self.state);
        }
        state.is_announcing = false;
    }
}
