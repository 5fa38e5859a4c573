//! Detections as a CSV file.

use std::fs::File;
use std::path::{Path, PathBuf};

use nuclear_ros::{Reactions, Reactor, Trigger};

use crate::DISK;
use crate::vision::{Balls, Circle};

/// The detections could not be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write the detections to {path}: {cause}")]
pub(crate) struct DetectionsError {
    path: PathBuf,
    cause: csv::Error,
}

/// Writes a row of `image,label,x,y,radius` for each ball, as soon as it is found.
pub(crate) struct DetectionsFile {
    path: PathBuf,
    writer: csv::Writer<File>,
    /// The plant is then stopping, and the frames still on their way need not fail too.
    has_failed: bool,
}

impl Reactor for DetectionsFile {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::begin).startup();
        reactions.on(Self::record).group(DISK);
    }
}

impl DetectionsFile {
    /// Creates or opens the file. What it holds is replaced only when the plant starts, so a run
    /// that cannot start costs no earlier results.
    pub(crate) fn create(path: &Path) -> Result<Self, DetectionsError> {
        let file = File::options().create(true).append(true).open(path);
        Ok(Self {
            writer: csv::Writer::from_writer(file.map_err(|cause| error(path, cause))?),
            path: path.to_owned(),
            has_failed: false,
        })
    }

    fn begin(&mut self) -> Result<(), DetectionsError> {
        let file = self.writer.get_ref();
        // A pipe or a terminal has nothing to replace.
        if file.metadata().is_ok_and(|metadata| metadata.is_file()) {
            file.set_len(0).map_err(|cause| error(&self.path, cause))?;
        }
        self.write(["image", "label", "x", "y", "radius"])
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
        if self.has_failed {
            return Ok(());
        }
        let written = self
            .writer
            .write_record(row)
            .and_then(|()| Ok(self.writer.flush()?));
        self.has_failed = written.is_err();
        written.map_err(|cause| error(&self.path, cause))
    }
}

fn error(path: &Path, cause: impl Into<csv::Error>) -> DetectionsError {
    DetectionsError {
        path: path.to_owned(),
        cause: cause.into(),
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
