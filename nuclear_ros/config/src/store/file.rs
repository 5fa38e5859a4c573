//! One file name across all layers, and its last good values.

use super::{Overrides, Reader};
use crate::tree::{self, Node};
use crate::typed::{Reading, Written};
use crate::{ConfigError, Origin, Setting};
use indexmap::IndexMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct FileName {
    /// As in `motion/walk.yaml`.
    pub(crate) path: String,
    /// As in `motion.walk`.
    pub(super) prefix: String,
}

impl FileName {
    pub(crate) fn new(path: &str) -> Result<Self, String> {
        let is_inside = Path::new(path)
            .components()
            .all(|part| matches!(part, Component::Normal(_)));
        match path.strip_suffix(".yaml").or(path.strip_suffix(".yml")) {
            Some(stem) if is_inside && !stem.is_empty() => Ok(Self {
                path: path.to_owned(),
                prefix: stem.replace('/', "."),
            }),
            _ => Err(format!(
                "`{path}` must be a YAML file's path inside the configuration folders, such as \
                 `walk.yaml`; choose the folders with `Layers`"
            )),
        }
    }

    /// What follows the prefix, dot included, if `name` belongs to this file.
    pub(super) fn rest_of<'a>(&self, name: &'a str) -> Option<&'a str> {
        let rest = name.strip_prefix(&self.prefix);
        rest.filter(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}

pub(super) struct File {
    pub(super) name: FileName,
    /// Where it may be, lowest layer first.
    pub(super) paths: Vec<PathBuf>,
    pub(super) readers: Vec<Arc<Reader>>,
    /// The layers that were last found good.
    pub(super) layers: Vec<Node>,
    pub(super) settings: IndexMap<String, Setting>,
    /// Why what is on disk now was refused.
    pub(super) fault: Option<ConfigError>,
}

/// What listeners are told.
#[derive(Default)]
pub(super) struct Change {
    pub(super) changed: Vec<Setting>,
    pub(super) removed: Vec<String>,
}

impl File {
    pub(super) fn open(name: FileName, folders: &[PathBuf]) -> Result<Self, ConfigError> {
        let mut file = Self {
            paths: folders
                .iter()
                .map(|folder| folder.join(&name.path))
                .collect(),
            name,
            readers: Vec::new(),
            layers: Vec::new(),
            settings: IndexMap::new(),
            fault: None,
        };
        file.warn_of_other_extension();
        file.layers = file.load()?;
        Ok(file)
    }

    pub(super) fn load(&self) -> Result<Vec<Node>, ConfigError> {
        let paths = self.paths.iter().enumerate();
        let layers = paths.map(|(rank, path)| tree::read(path, &Origin::file(rank, path)));
        layers.filter_map(Result::transpose).collect()
    }

    /// What each reader would make of these layers. Changes nothing.
    pub(super) fn try_out(
        &self,
        layers: &[Node],
        overrides: &Overrides,
    ) -> Result<Vec<Reading>, ConfigError> {
        let own = overrides
            .iter()
            .filter_map(|(name, node)| Some((self.name.rest_of(name)?, node)));
        let paths: Vec<_> = self
            .paths
            .iter()
            .map(|path| path.to_string_lossy())
            .collect();
        let written = Written {
            file: &self.name.path,
            prefix: &self.name.prefix,
            files: layers,
            overrides: own.collect(),
            searched: &match paths.is_empty() {
                true => "the plant has no configuration folder".to_owned(),
                false => format!("there is no {}", paths.join(" or ")),
            },
        };
        self.readers
            .iter()
            .map(|reader| reader.schema.read(&written))
            .collect()
    }

    /// Makes what `try_out` gave the current values, and notes the difference.
    pub(super) fn accept(&mut self, readings: Vec<Reading>, change: &mut Change) {
        let mut before = std::mem::take(&mut self.settings);
        for (reader, reading) in self.readers.iter().zip(readings) {
            reader.offer(reading.typed, reading.merged);
            for setting in reading.settings {
                self.settings.entry(setting.name.clone()).or_insert(setting);
            }
        }
        for (name, setting) in &self.settings {
            // Compared as text, since NaN is not equal to itself.
            let old = before.swap_remove(name).map(|old| old.value.to_string());
            if old != Some(setting.value.to_string()) {
                change.changed.push(setting.clone());
            }
        }
        change.removed.extend(before.into_keys());
    }

    fn warn_of_other_extension(&self) {
        let other = if self.name.path.ends_with(".yaml") {
            "yml"
        } else {
            "yaml"
        };
        for path in &self.paths {
            let twin = path.with_extension(other);
            if twin.exists() && !path.exists() {
                tracing::warn!(
                    "{} is not read: rename it to {}",
                    twin.display(),
                    path.display()
                );
            }
        }
    }
}
