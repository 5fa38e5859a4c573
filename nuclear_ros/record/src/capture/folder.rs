//! The folder of captures, which earlier runs and other programs may have written to as well.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const EXTENSION: &str = ".capture.mcap";

/// Leaves room for a number and the extension in a file system's 255 bytes.
const LONGEST_STEM: usize = 200;

/// The place of one reaction's captures: `Detector.detect-1.capture.mcap` and so on.
pub(super) struct Shelf<'a> {
    folder: &'a Path,
    stem: String,
}

/// What a folder holds.
#[derive(Default)]
pub(super) struct Stock {
    pub(super) of_reaction: usize,
    pub(super) in_all: usize,
    pub(super) bytes: u64,
}

impl<'a> Shelf<'a> {
    pub(super) fn new(folder: &'a Path, reaction: &str) -> Self {
        let is_odd = |character: char| !character.is_ascii_alphanumeric() && character != ':';
        let stem = reaction.replace(is_odd, "_").replace("::", ".");
        let mut stem = stem.replace(':', "_");
        stem.truncate(LONGEST_STEM);
        Self { folder, stem }
    }

    /// Looks afresh each time, since others may add or delete captures.
    pub(super) fn stock(&self) -> io::Result<Stock> {
        fs::create_dir_all(self.folder)?;
        let mut stock = Stock::default();
        for entry in fs::read_dir(self.folder)? {
            let entry = entry?;
            if let Some(name) = entry.file_name().to_string_lossy().strip_suffix(EXTENSION)
                && let Ok(file) = entry.metadata()
            {
                let is_own = name.rsplit_once('-').is_some_and(|(it, _)| it == self.stem);
                stock.of_reaction += usize::from(is_own);
                stock.in_all += 1;
                stock.bytes += file.len();
            }
        }
        Ok(stock)
    }

    /// Writes a new file under the first free number, and leaves nothing behind if that fails.
    pub(super) fn add(&self, bytes: &[u8]) -> io::Result<PathBuf> {
        let mut number = 1;
        let (mut file, path) = loop {
            let path = (self.folder).join(format!("{}-{number}{EXTENSION}", self.stem));
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
                created => break (created?, path),
            }
        };
        // A robot that has just failed is often switched off next.
        let written = file.write_all(bytes).and_then(|()| file.sync_all());
        written.inspect_err(|_| _ = fs::remove_file(&path))?;
        Ok(path)
    }
}
