//! Makes an index anew from its recording.

use super::index::{self, Record};
use super::log::{IndexState, Log};
use super::output::Output;
use super::{Error, Packet};
use std::fs;
use std::path::Path;

/// Writes the index of a recording if that is missing or stale, and returns whether it was.
///
/// A packet's subtype and stamp are inside its payload, where only its codec can find them. Those
/// that the old index has are kept. For every other packet `describe` may set them, and `|_| ()`
/// leaves 0 and the packet's time. A stale index is kept, with `.old` added to its name.
pub fn rebuild_index(
    recording: impl AsRef<Path>,
    mut describe: impl FnMut(&mut Packet),
) -> Result<bool, Error> {
    rebuild(recording.as_ref(), &mut describe)
}

fn rebuild(recording: &Path, describe: &mut dyn FnMut(&mut Packet)) -> Result<bool, Error> {
    let path = index::path_for(recording);
    if has_sound_index(recording, &path)? {
        return Ok(false);
    }
    // Other tools trust any index, so they must never find half of one.
    let draft = path.with_added_extension(format!("{}.part", std::process::id()));
    let log = Log::open(recording)?;
    write(log, Output::create(&draft, true)?, describe)
        .and_then(|()| replace(&path, &draft))
        .inspect_err(|_| _ = fs::remove_file(&draft))?;
    Ok(true)
}

fn has_sound_index(recording: &Path, index: &Path) -> Result<bool, Error> {
    let mut log = Log::open(recording)?;
    if log.index_path() != Some(index) {
        return Ok(false);
    }
    while log.index_state() == IndexState::Sound && log.next().transpose()?.is_some() {}
    Ok(log.index_state() == IndexState::Sound)
}

fn write(log: Log, mut index: Output, describe: &mut dyn FnMut(&mut Packet)) -> Result<(), Error> {
    for entry in log {
        let mut entry = entry?;
        let mut record = Record::of(&entry.packet, entry.offset);
        if !entry.is_indexed {
            describe(&mut entry.packet);
            record.describe_as(&entry.packet);
        }
        index.write(&record.bytes())?;
    }
    index.finish()
}

fn replace(index: &Path, draft: &Path) -> Result<(), Error> {
    if index.exists() {
        let old = index.with_added_extension("old");
        fs::rename(index, &old).map_err(Error::writing(&old))?;
    }
    fs::rename(draft, index).map_err(Error::writing(index))
}
