//! Says what an MCAP or NBS file holds.

mod of_mcap;
mod of_nbs;
mod table;
mod tally;

use self::table::Row;
use self::tally::{Bytes, Tally};
use crate::Error;
use crate::text::printable;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// What an MCAP or NBS file holds. It prints as a few lines and a table, with any text from the file
/// escaped. The layout is for people, and may change.
#[derive(Debug)]
pub struct Summary {
    path: PathBuf,
    size: u64,
    contents: Contents,
}

#[derive(Debug)]
struct Contents {
    kind: &'static str,
    /// Labelled lines.
    facts: Vec<(&'static str, String)>,
    /// Those of the rows' labels.
    headings: &'static [&'static str],
    rows: Vec<Row>,
}

impl Summary {
    /// Reads the whole file, whatever its name, with little of it in memory. A file that is damaged
    /// or cut short is summarised as far as it can be read.
    ///
    /// An NBS file has only the hashes of its types. Those that are among `type_names` are named.
    ///
    /// # Errors
    /// If it cannot be opened, or is neither MCAP nor NBS.
    pub fn of(path: impl AsRef<Path>, type_names: &[&str]) -> Result<Self, Error> {
        let path = path.as_ref();
        let (size, contents) = read(path, type_names)
            .map_err(|cause| Error::new("summarise", path, printable(&cause.to_string())))?;
        Ok(Self {
            path: path.to_owned(),
            size,
            contents,
        })
    }
}

fn read(path: &Path, type_names: &[&str]) -> io::Result<(u64, Contents)> {
    let size = match fs::metadata(path)? {
        it if it.is_dir() => Err(io::Error::other("it is a folder: name a file in it"))?,
        it if !it.is_file() => Err(io::Error::other("it is not a regular file"))?,
        it if it.len() == 0 => Err(io::Error::other("it is empty"))?,
        it => it.len(),
    };
    let mut start = Vec::new();
    (File::open(path)?.take(mcap::MAGIC.len() as u64)).read_to_end(&mut start)?;
    match start == mcap::MAGIC {
        true => Ok((size, of_mcap::read(path)?)),
        false => Ok((size, of_nbs::read(path, type_names)?)),
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Contents {
            kind,
            facts,
            headings,
            rows,
        } = &self.contents;
        let all: Tally = rows.iter().map(|row| &row.tally).collect();
        let mut line = |label: &str, text: &str| writeln!(f, "{label:<10}{}", printable(text));
        line("File", &self.path.to_string_lossy())?;
        line("Kind", kind)?;
        line("Size", &Bytes(self.size).to_string())?;
        line("Messages", &all.messages.to_string())?;
        if let Some((first, last)) = all.span {
            line("Start", &format!("{first} s"))?;
            line(
                "Duration",
                &format!("{:.3} s", (last - first).as_secs_f64()),
            )?;
        }
        facts
            .iter()
            .try_for_each(|(label, text)| line(label, text))?;
        table::write(headings, rows, f)
    }
}
