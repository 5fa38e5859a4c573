//! Opens a trace's file, without harm to any other.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use super::timeline::OPENING;

/// Like [`File::create`], except that a slip such as `--trace frames/*` destroys nothing.
pub(super) fn create(path: &Path) -> io::Result<File> {
    // A pipe or a device holds nothing to lose, and reading one may block.
    if fs::metadata(path).is_ok_and(|metadata| metadata.is_file()) {
        let mut start = Vec::new();
        let mut file = File::open(path)?.take(OPENING.len() as u64);
        file.read_to_end(&mut start)?;
        if !start.is_empty() && start != OPENING.as_bytes() {
            let cause = "that file exists and is not a trace: choose another name, or delete it";
            return Err(io::Error::new(ErrorKind::AlreadyExists, cause));
        }
    }
    File::create(path)
}
