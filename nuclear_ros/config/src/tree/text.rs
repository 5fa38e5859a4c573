//! From a file to its text, however it was saved.

use super::{MAX_SIZE, Node, parse};
use crate::{ConfigError, Origin};
use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

/// Reads the file of one layer, if there is one.
pub(crate) fn read(path: &Path, origin: &Origin) -> Result<Option<Node>, ConfigError> {
    let is_absent =
        |error: &io::Error| matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
    match bytes(path) {
        Ok(bytes) => parse(&bytes, origin).map(Some),
        Err(error) if is_absent(&error) => match fs::read_link(path) {
            Ok(target) => {
                let cause = format!("it links to {}, which does not exist", target.display());
                Err(ConfigError::new(origin, cause))
            }
            Err(_) => Ok(None),
        },
        Err(error) => Err(ConfigError::new(origin, format!("cannot read it: {error}"))),
    }
}

pub(crate) fn bytes(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    let mut file = File::open(path)?.take(MAX_SIZE as u64 + 1);
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Decodes UTF-8 or UTF-16. Other bytes become U+FFFD, which does no harm in a comment.
pub(super) fn decode<'a>(bytes: &'a [u8], origin: &Origin) -> Result<Cow<'a, str>, ConfigError> {
    if bytes.len() > MAX_SIZE {
        let cause = format_args!("it is larger than the limit of {} MiB", MAX_SIZE >> 20);
        return Err(ConfigError::new(origin, cause));
    }
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        Cow::from(String::from_utf16_lossy(&units))
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes),
    };
    // The parser would take it for the end, and say nothing of the rest.
    if let Some((before, _)) = text.split_once('\0') {
        let origin = origin.at(before.matches('\n').count() + 1);
        let cause = "it holds a zero byte: the file is damaged, or is not text";
        return Err(ConfigError::new(&origin, cause));
    }
    Ok(match text.contains(NO_BREAK_SPACE) {
        true => text.split_inclusive('\n').map(with_plain_spaces).collect(),
        false => text,
    })
}

const NO_BREAK_SPACE: char = '\u{a0}';

/// Text that is pasted from a web page has no-break spaces in its indentation and after its keys.
/// Those inside a value are kept.
fn with_plain_spaces(line: &str) -> String {
    let mut value = line.trim_start_matches([' ', NO_BREAK_SPACE, '-']);
    if let Some((key, rest)) = value.split_once(':')
        && !key.contains(['"', '\''])
    {
        value = rest.trim_start_matches([' ', NO_BREAK_SPACE]);
    }
    line[..line.len() - value.len()].replace(NO_BREAK_SPACE, " ") + value
}
