//! A new file that is being written, plain or under gzip.

use super::Error;
use flate2::Compression;
use flate2::write::GzEncoder;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

#[derive(Debug)]
enum Sink {
    Plain(File),
    Gzip(GzEncoder<File>),
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Plain(file) => file.write(bytes),
            Self::Gzip(encoder) => encoder.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Plain(file) => file.flush(),
            Self::Gzip(encoder) => encoder.flush(),
        }
    }
}

#[derive(Debug)]
pub(super) struct Output {
    path: PathBuf,
    sink: BufWriter<Sink>,
}

impl Output {
    /// Fails if the file exists.
    pub(super) fn create(path: &Path, is_compressed: bool) -> Result<Self, Error> {
        let file = File::create_new(path).map_err(Error::writing(path))?;
        let sink = match is_compressed {
            true => Sink::Gzip(GzEncoder::new(file, Compression::fast())),
            false => Sink::Plain(file),
        };
        Ok(Self {
            path: path.to_owned(),
            sink: BufWriter::new(sink),
        })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let written = self.sink.write_all(bytes);
        written.map_err(Error::writing(&self.path))
    }

    pub(super) fn flush(&mut self) -> Result<(), Error> {
        self.sink.flush().map_err(Error::writing(&self.path))
    }

    pub(super) fn finish(self) -> Result<(), Error> {
        let finish = || match self.sink.into_inner()? {
            Sink::Plain(file) => file.sync_all(),
            Sink::Gzip(encoder) => encoder.finish()?.sync_all(),
        };
        finish().map_err(Error::writing(&self.path))
    }
}
