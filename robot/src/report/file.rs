//! The file that `--report` names.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

/// The report could not be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write the report to {path}: {cause}")]
pub struct ReportError {
    path: PathBuf,
    cause: io::Error,
}

/// It is opened before the run, and what it holds is replaced only when the run ends.
pub(super) struct ReportFile {
    path: PathBuf,
    file: File,
}

impl ReportFile {
    pub(super) fn open(path: &Path) -> Result<Self, ReportError> {
        let path = path.to_owned();
        match File::options().create(true).append(true).open(&path) {
            Ok(file) => Ok(Self { path, file }),
            Err(cause) => Err(ReportError { path, cause }),
        }
    }

    pub(super) fn replace(&self, figures: &impl Serialize) -> Result<(), ReportError> {
        replace(&self.file, figures).map_err(|cause| ReportError {
            path: self.path.clone(),
            cause,
        })
    }
}

fn replace(mut file: &File, figures: &impl Serialize) -> io::Result<()> {
    let json = serde_json::to_string_pretty(figures)? + "\n";
    // A pipe or a terminal has nothing to replace.
    if file.metadata()?.is_file() {
        file.set_len(0)?;
    }
    file.write_all(json.as_bytes())
}
