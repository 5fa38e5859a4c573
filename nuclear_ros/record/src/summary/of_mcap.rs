//! What an MCAP file holds.

use super::Contents;
use super::table::Rows;
use crate::capture::format::{METADATA, Manifest};
use crate::format::{self, key, record};
use crate::mcap_file::{Channel, McapFile};
use std::io;
use std::path::Path;

type Facts = Vec<(&'static str, String)>;

const MAX_NOTES: usize = 20;

pub(super) fn read(path: &Path) -> io::Result<Contents> {
    let mut file = McapFile::open(path)?;
    let (mut rows, mut faults, mut first_fault) = (Rows::new(), 0, None);
    while let Some(next) = file.next().transpose() {
        match next {
            Ok(message) => (rows.tally(message.channel.id, || labels(&message.channel)))
                .count(message.time, &message.payload),
            Err(fault) => {
                faults += 1;
                first_fault.get_or_insert(fault);
            }
        }
    }
    for channel in file.channels() {
        rows.tally(channel.id, || labels(channel));
    }

    let (kind, mut facts) = kind_of(&file);
    facts.extend(first_fault.map(|first| match faults {
        1 => ("Damage", first),
        _ => ("Damage", format!("in {faults} places. First, {first}")),
    }));
    if file.is_cut_short() {
        facts.push((
            "Damage",
            "it was cut short, or is still being written".to_owned(),
        ));
    }
    Ok(Contents {
        kind,
        facts,
        headings: &["Channel", "Type", "Encoding"],
        rows: rows.sorted(),
    })
}

/// A recording wraps the types that ROS does not know. This names what is inside.
fn labels(channel: &Channel) -> Vec<String> {
    let (name, encoding) = match channel.get(key::ENCODING).zip(channel.get(key::TRACK)) {
        Some((encoding, name)) => (name, encoding),
        None => (&*channel.type_name, &*channel.encoding),
    };
    let encoding = match channel.get(key::VERSION) {
        Some(version) => format!("{encoding} v{version}").trim().to_owned(),
        None => encoding.to_owned(),
    };
    vec![channel.topic.clone(), name.to_owned(), encoding]
}

fn kind_of(file: &McapFile) -> (&'static str, Facts) {
    if let Some(metadata) = file.metadata(METADATA) {
        let facts = Manifest::from_metadata(metadata).map(capture_facts);
        let facts = facts.unwrap_or_else(|fault| vec![("Failure", format!("unknown: {fault}"))]);
        ("MCAP, a crash capture", facts)
    } else if let Some(run) = file.metadata(record::RUN) {
        let facts = match format::check_recording(run) {
            Ok(()) => recording_facts(file),
            Err(fault) => vec![("Format", fault)],
        };
        ("MCAP, a nuclear_ros recording", facts)
    } else {
        ("MCAP", Vec::new())
    }
}

fn capture_facts(manifest: Manifest) -> Facts {
    let mut facts = vec![
        ("Reaction", manifest.signature()),
        ("Failure", format!("{}: {}", manifest.kind, manifest.cause)),
    ];
    facts.extend(manifest.unsaved().take(MAX_NOTES).map(|why| ("Lacks", why)));
    facts
}

fn recording_facts(file: &McapFile) -> Facts {
    let notes = file.metadata(record::NOTES).into_iter().flatten();
    let notes = notes.map(|(key, value)| ("Note", format!("{key} = {value}")));
    let lost = file.metadata(record::END).and_then(|it| it.get(key::LOST));
    let lost = lost.filter(|count| *count != "0");
    let lost = lost.map(|count| ("Lost", format!("{count} messages, while it was recorded")));
    notes.take(MAX_NOTES).chain(lost).collect()
}
