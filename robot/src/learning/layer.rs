//! The file that a learnt gait is written to.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

const FILE: &str = "walk.yaml";

/// The `walk.yaml` of a folder that `--config` can then read.
#[derive(Clone, Debug)]
pub(crate) struct Layer {
    folder: PathBuf,
    may_overwrite: bool,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum LayerError {
    #[error("{0} exists: name another folder, or pass --overwrite")]
    Exists(PathBuf),
    #[error("cannot write {0}: {1}")]
    Write(PathBuf, io::Error),
}

impl Layer {
    /// Nothing is touched until the plant starts.
    pub(crate) fn new(folder: impl Into<PathBuf>, may_overwrite: bool) -> Self {
        let folder = folder.into();
        Self {
            folder,
            may_overwrite,
        }
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Finds out now, and not after minutes of walking, whether it can be written.
    pub(super) fn prepare(&self) -> Result<(), LayerError> {
        self.draft("", |draft| fs::remove_file(draft))
    }

    /// `values` have dotted names. A file that is replaced stays whole until the new one is.
    pub(super) fn write(&self, comment: &str, values: &[(&str, f64)]) -> Result<(), LayerError> {
        let text = format!("# {comment}\n{}", nested(values));
        self.draft(&text, |draft| fs::rename(draft, self.folder.join(FILE)))
    }

    fn draft(&self, text: &str, then: impl Fn(&Path) -> io::Result<()>) -> Result<(), LayerError> {
        let path = self.folder.join(FILE);
        if !self.may_overwrite && path.symlink_metadata().is_ok() {
            return Err(LayerError::Exists(path));
        }
        let draft = self.folder.join(format!(".{FILE}.{}", std::process::id()));
        let write = || {
            if path.is_dir() {
                return Err(ErrorKind::IsADirectory.into());
            }
            fs::create_dir_all(&self.folder)?;
            let mut file = File::create(&draft)?;
            file.write_all(text.as_bytes())?;
            file.sync_all()?;
            then(&draft)
        };
        write().map_err(|cause| LayerError::Write(path.clone(), cause))
    }
}

/// YAML in which each part of a dotted name is a level.
fn nested(values: &[(&str, f64)]) -> String {
    let split = values
        .iter()
        .map(|&(name, value)| (Vec::from_iter(name.split('.')), value));
    let mut values = Vec::from_iter(split);
    values.sort_by(|one, other| one.0.cmp(&other.0));
    let (mut yaml, mut before) = (String::new(), &[][..]);
    for (keys, value) in &values {
        let shared = keys.iter().zip(before).take_while(|(a, b)| a == b).count();
        let lines = keys.iter().enumerate().skip(shared);
        let lines = lines.map(|(depth, key)| format!("{}{key}:", "  ".repeat(depth)));
        yaml += &format!("{} {value}\n", Vec::from_iter(lines).join("\n"));
        before = keys;
    }
    yaml
}
