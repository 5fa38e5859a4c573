//! Finds a package's interface files and reads them as text, however they were saved.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::Error;
use crate::definition::{Kind, TypeName};

const MAX_FILE_BYTES: u64 = 1 << 20;

/// One `.msg` or `.srv` file.
pub(crate) struct Source {
    pub(crate) name: TypeName,
    pub(crate) file: PathBuf,
    /// With `\n` line ends and no byte-order mark.
    pub(crate) text: String,
}

impl Source {
    /// `None` unless the file is an interface file. Editors and macOS leave hidden files that
    /// only look like one.
    pub(crate) fn name_of(package: &str, file: &Path) -> Option<TypeName> {
        let extension = file.extension()?;
        let kind = Kind::ALL
            .into_iter()
            .find(|kind| extension.eq_ignore_ascii_case(kind.as_str()))?;
        let name = file.file_stem()?.to_string_lossy().into_owned();
        (!name.starts_with('.')).then(|| TypeName {
            package: package.to_owned(),
            kind,
            name,
        })
    }
}

/// Those of `root/msg` and `root/srv` that exist.
pub(crate) fn folders(root: &Path) -> impl Iterator<Item = PathBuf> {
    Kind::ALL
        .into_iter()
        .map(|kind| root.join(kind.as_str()))
        .filter(|folder| folder.is_dir())
}

/// Reads every interface file of the package at `root`, in order of path.
pub(crate) fn read_package(package: &str, root: &Path) -> Result<Vec<Source>, Error> {
    let mut sources = Vec::new();
    for folder in folders(root) {
        let unreadable = |cause| Error::in_file(&folder, cause);
        for entry in fs::read_dir(&folder).map_err(unreadable)? {
            let file = entry.map_err(unreadable)?.path();
            // An installed package keeps `Name_Request.msg` beside `Name.srv`.
            let name = Source::name_of(package, &file);
            if let Some(name) = name.filter(|name| folder.ends_with(name.kind.as_str())) {
                sources.push(Source {
                    name,
                    text: read_text(&file)?,
                    file,
                });
            }
        }
    }
    if sources.is_empty() {
        let cause =
            "found no msg/*.msg or srv/*.srv here: name the folder that holds msg/ and srv/";
        return Err(Error::in_file(root, cause));
    }
    sources.sort_by(|a, b| a.file.cmp(&b.file));
    Ok(sources)
}

fn read_text(file: &Path) -> Result<String, Error> {
    let mut bytes = Vec::new();
    File::open(file)
        .and_then(|opened| opened.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::in_file(file, cause))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(Error::in_file(
            file,
            "the file is larger than the limit of 1 MiB",
        ));
    }
    Ok(decode(&bytes))
}

/// Undecodable bytes become U+FFFD, which the parser allows in comments alone.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    };
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    text.trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}
