//! Detections as a CSV file.

use std::fs::File;
use std::path::{Path, PathBuf};

use nuclear_ros::{Reactions, Reactor, Trigger};

use crate::DISK;
use crate::vision::{Balls, Circle};

/// The detections could not be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write the detections to {path}: {cause}")]
pub struct DetectionsError {
    path: PathBuf,
    cause: csv::Error,
}

/// Writes a row of `image,label,x,y,radius` for each ball, as soon as it is found.
pub struct DetectionsFile {
    path: PathBuf,
    writer: csv::Writer<File>,
}

impl Reactor for DetectionsFile {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::record).group(DISK);
    }
}

impl DetectionsFile {
    /// Creates or replaces the file, and writes its header.
    pub fn create(path: &Path) -> Result<Self, DetectionsError> {
        let path = path.to_owned();
        let mut file = match csv::Writer::from_path(&path) {
            Ok(writer) => Self { path, writer },
            Err(cause) => return Err(DetectionsError { path, cause }),
        };
        file.write(["image", "label", "x", "y", "radius"])?;
        Ok(file)
    }

    fn record(&mut self, found: Trigger<Balls>) -> Result<(), DetectionsError> {
        let image = as_text(&found.frame.name);
        found.balls.iter().try_for_each(|ball| {
            let Circle { centre, radius } = ball.seen;
            let [x, y, radius] = [centre.x, centre.y, radius].map(|pixels| format!("{pixels:.1}"));
            self.write([&image, "ball", &x, &y, &radius])
        })
    }

    fn write(&mut self, row: [&str; 5]) -> Result<(), DetectionsError> {
        let written = self
            .writer
            .write_record(row)
            .and_then(|()| Ok(self.writer.flush()?));
        written.map_err(|cause| DetectionsError {
            path: self.path.clone(),
            cause,
        })
    }
}

/// Puts `./` before a name that a spreadsheet would run as a formula. It still names the same file.
fn as_text(name: &str) -> String {
    let is_formula =
        name.starts_with(|first: char| first.is_whitespace() || "=+-@".contains(first));
    if is_formula {
        format!("./{name}")
    } else {
        name.to_owned()
    }
}
