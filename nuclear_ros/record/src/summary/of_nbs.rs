//! What an NBS file holds.

use super::Contents;
use super::table::Rows;
use crate::nbs::log::{IndexState, Log};
use crate::nbs::{Error, type_hash};
use std::io;
use std::path::Path;

pub(super) fn read(path: &Path, type_names: &[&str]) -> io::Result<Contents> {
    scan(path, type_names).map_err(|error| match error {
        Error::NotNbs { .. } if path.extension() == Some("idx".as_ref()) => {
            io::Error::other("it seems to be an index: name its recording, without `.idx`")
        }
        Error::NotNbs { .. } => io::Error::other("it is neither an MCAP nor an NBS file"),
        other => io::Error::other(other),
    })
}

fn scan(path: &Path, type_names: &[&str]) -> Result<Contents, Error> {
    let (mut log, mut rows) = (Log::open(path)?, Rows::new());
    for entry in &mut log {
        let packet = entry?.packet;
        let (hash, subtype) = (packet.type_hash, packet.subtype);
        let labels = || {
            let name = type_names.iter().find(|name| type_hash(name) == hash);
            let name = name.map_or_else(|| format!("{hash:#018x}"), |name| name.to_string());
            vec![name, subtype.to_string()]
        };
        (rows.tally((hash, subtype), labels)).count(packet.time, &packet.payload);
    }

    let index = match log.index_state() {
        IndexState::Sound => "matches",
        IndexState::Stale => "stale, so some subtypes may be unknown",
        IndexState::Missing => "missing, so subtypes are unknown",
    };
    let mut facts = vec![("Index", index.to_owned())];
    let damage = log.damage();
    let (bytes, first) = (damage.bytes, damage.first);
    facts.extend(match damage.places {
        0 => None,
        1 => Some(("Damage", format!("{bytes} bytes skipped at byte {first}"))),
        places => Some((
            "Damage",
            format!("{bytes} bytes skipped in {places} places, from byte {first} on"),
        )),
    });
    Ok(Contents {
        kind: if log.is_compressed() {
            "NBS, under gzip"
        } else {
            "NBS"
        },
        facts,
        headings: &["Type", "Subtype"],
        rows: rows.sorted(),
    })
}
