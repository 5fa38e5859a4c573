//! The file, device or pipe that a recording goes to.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};

/// It is claimed when the plant is built, and changed only if the plant starts.
pub(super) struct Destination {
    path: PathBuf,
    /// `None` for a pipe or a device, whose opening may wait.
    file: Option<File>,
    is_new: bool,
}

impl Destination {
    pub(super) fn claim(path: &Path, may_overwrite: bool) -> io::Result<Self> {
        let kind = fs::metadata(path).map(|metadata| metadata.file_type());
        let (file, is_new) = match File::create_new(path) {
            Ok(file) => (Some(file), true),
            Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
            Err(_) => match kind? {
                kind if kind.is_fifo() || kind.is_char_device() => (None, false),
                kind if !kind.is_file() => Err(io::Error::other("it is not a file"))?,
                _ if may_overwrite => (Some(File::options().write(true).open(path)?), false),
                _ => Err(io::Error::other("it exists: choose another name"))?,
            },
        };
        let path = path.to_owned();
        Ok(Self { path, file, is_new })
    }

    pub(super) fn open(mut self) -> io::Result<File> {
        self.is_new = false;
        match self.file.take() {
            Some(file) => file.set_len(0).map(|()| file),
            None => File::options().write(true).open(&self.path),
        }
    }
}

impl Drop for Destination {
    fn drop(&mut self) {
        if self.is_new {
            _ = fs::remove_file(&self.path);
        }
    }
}
