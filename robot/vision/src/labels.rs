//! Files of labelled boxes.

use std::path::{Path, PathBuf};
use std::{fs, io};

use glam::Vec2;

const COLUMNS: [&str; 6] = ["image", "label", "xmin", "ymin", "xmax", "ymax"];
const MOST_MEGABYTES: u64 = 16;

/// A box round something in a frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// The name of the frame's file.
    pub image: String,
    /// What the box holds, in lower case.
    pub label: String,
    /// Its top left corner, in pixels.
    pub min: Vec2,
    /// Its bottom right corner.
    pub max: Vec2,
}

/// Why a file gives no labels.
#[derive(Debug, thiserror::Error)]
pub enum LabelError {
    /// The file is missing, or may not be read.
    #[error("cannot read {0}: {1}")]
    Unreadable(PathBuf, io::Error),
    /// It is a folder, a pipe or a device, or is too long.
    #[error("{0} must be a regular file of at most {MOST_MEGABYTES} MB")]
    Unsuitable(PathBuf),
    /// No row names all the columns.
    #[error("{0} must be UTF-8 text with a header that names the columns {names}", names = COLUMNS.join(", "))]
    NoHeader(PathBuf),
    /// A row has a bad value.
    #[error("{0} line {1}: {2}")]
    BadRow(PathBuf, usize, String),
}

/// Reads a table with the columns `image`, `label`, `xmin`, `ymin`, `xmax` and `ymax`, in any order.
///
/// Commas, semicolons or tabs may part them. Other columns, empty rows, lines that start with `#`
/// and anything above the header are passed over.
pub fn read_labels(file: &Path) -> Result<Vec<Label>, LabelError> {
    let unreadable = |cause| LabelError::Unreadable(file.into(), cause);
    let metadata = fs::metadata(file).map_err(unreadable)?;
    if !metadata.is_file() || metadata.len() > MOST_MEGABYTES * 1_000_000 {
        return Err(LabelError::Unsuitable(file.into()));
    }
    let bytes = fs::read(file).map_err(unreadable)?;
    // With line feeds alone, a row's line is the one that an editor shows.
    let text = String::from_utf8_lossy(&bytes)
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    for delimiter in *b",;\t" {
        let mut rows = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All)
            .from_reader(text.as_bytes())
            .into_records()
            .map_while(Result::ok)
            .filter(|row| !row.as_slice().is_empty() && !row.as_slice().starts_with('#'));
        if let Some(columns) = rows.find_map(|row| find_columns(&row)) {
            let parse = |row: csv::StringRecord| {
                let line = row
                    .position()
                    .map_or(0, |position| position.line() as usize);
                label(columns.map(|column| row.get(column).unwrap_or_default()))
                    .map_err(|cause| LabelError::BadRow(file.into(), line, cause))
            };
            return rows
                .filter(|row| find_columns(row).is_none())
                .map(parse)
                .collect();
        }
    }
    Err(LabelError::NoHeader(file.into()))
}

fn find_columns(header: &csv::StringRecord) -> Option<[usize; 6]> {
    let find = |name| header.iter().position(|it| it.eq_ignore_ascii_case(name));
    let found: Option<Vec<usize>> = COLUMNS.into_iter().map(find).collect();
    found?.try_into().ok()
}

fn label([image, label, edges @ ..]: [&str; 6]) -> Result<Label, String> {
    let number = |index: usize| {
        let (name, text) = (COLUMNS[2 + index], edges[index]);
        if let [b'1'..=b'9', b',', _, _, _] = text.as_bytes() {
            return Err(format!(
                "the comma in {name}, `{text}`, could mark thousands or decimals: leave it out, or write a point"
            ));
        }
        let value = text.replace(',', ".").parse().ok();
        (value.filter(|value: &f32| value.is_finite()))
            .ok_or_else(|| format!("{name} must be a number of pixels, found `{text}`"))
    };
    let min = Vec2::new(number(0)?, number(1)?);
    let max = Vec2::new(number(2)?, number(3)?);
    if image.is_empty() || label.is_empty() {
        return Err("image and label must not be empty".to_owned());
    }
    if max.cmplt(min).any() {
        return Err("xmax and ymax must not be less than xmin and ymin".to_owned());
    }
    Ok(Label {
        image: image.to_owned(),
        label: label.to_lowercase(),
        min,
        max,
    })
}
