//! The file that `--report` names.

use std::fs::File;
use std::io::{self, Read, Write};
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
        let open = || File::options().create(true).append(true).open(&path);
        match spare_data(&path).and_then(|()| open()) {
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

/// Refuses a file that is not text, so that `--report` in place of `--record` destroys no recording.
fn spare_data(path: &Path) -> io::Result<()> {
    let mut start = Vec::new();
    // A pipe or a device holds nothing to lose, and reading one may block.
    if path.is_file() {
        File::open(path)?.take(4096).read_to_end(&mut start)?;
    }
    match start.contains(&0) {
        true => Err(io::Error::other(
            "that file exists and is not a report: choose another name",
        )),
        false => Ok(()),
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
