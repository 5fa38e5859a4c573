//! One recording, read together with its index.

use super::index::Index;
use super::scanner::{Damage, Scanner};
use super::{Error, Packet};
use std::path::Path;

/// A packet, and where it was found.
pub(crate) struct Entry {
    pub(crate) packet: Packet,
    pub(super) offset: u64,
    pub(super) is_indexed: bool,
}

/// How well an index describes the part of its recording that has been read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IndexState {
    Sound,
    Stale,
    Missing,
}

pub(crate) struct Log {
    scanner: Scanner,
    index: Option<Index>,
    has_ended: bool,
}

impl Log {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        Ok(Self {
            scanner: Scanner::open(path)?,
            index: Index::beside(path)?,
            has_ended: false,
        })
    }

    pub(super) fn path(&self) -> &Path {
        self.scanner.path()
    }

    pub(crate) fn is_compressed(&self) -> bool {
        self.scanner.is_compressed()
    }

    pub(crate) fn damage(&self) -> Damage {
        self.scanner.damage()
    }

    pub(crate) fn index_state(&self) -> IndexState {
        match &self.index {
            Some(index) if index.is_stale() => IndexState::Stale,
            Some(_) => IndexState::Sound,
            None => IndexState::Missing,
        }
    }

    pub(super) fn index_path(&self) -> Option<&Path> {
        self.index.as_ref().map(Index::path)
    }

    fn read(&mut self) -> Result<Option<Entry>, Error> {
        let Some((offset, mut packet)) = self.scanner.next()? else {
            self.index.as_mut().map(Index::end).transpose()?;
            return Ok(None);
        };
        let is_indexed = match &mut self.index {
            Some(index) => index.complete(&mut packet, offset)?,
            None => false,
        };
        Ok(Some(Entry {
            packet,
            offset,
            is_indexed,
        }))
    }
}

/// Ends after the first error.
impl Iterator for Log {
    type Item = Result<Entry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_ended {
            return None;
        }
        let entry = self.read().transpose();
        self.has_ended = !matches!(entry, Some(Ok(_)));
        entry
    }
}
