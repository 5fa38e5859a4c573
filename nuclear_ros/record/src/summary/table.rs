//! The table of channels or types.

use super::tally::{Bytes, Tally};
use crate::text::printable;
use std::collections::BTreeMap;
use std::fmt;

/// Damage can invent types without end. Those past this many share a row.
const MAX_ROWS: usize = 1000;

#[derive(Debug)]
pub(super) struct Row {
    labels: Vec<String>,
    pub(super) tally: Tally,
}

/// Rows that are being counted, each known by a `K`.
pub(super) struct Rows<K> {
    known: BTreeMap<K, Row>,
    others: Tally,
}

impl<K: Ord> Rows<K> {
    pub(super) fn new() -> Self {
        Self {
            known: BTreeMap::new(),
            others: Tally::default(),
        }
    }

    pub(super) fn tally(&mut self, key: K, labels: impl FnOnce() -> Vec<String>) -> &mut Tally {
        if self.known.len() >= MAX_ROWS && !self.known.contains_key(&key) {
            return &mut self.others;
        }
        let new = || Row {
            labels: labels().iter().map(|label| printable(label)).collect(),
            tally: Tally::default(),
        };
        &mut self.known.entry(key).or_insert_with(new).tally
    }

    /// By their first label, and then by key.
    pub(super) fn sorted(self) -> Vec<Row> {
        let mut rows = Vec::from_iter(self.known.into_values());
        rows.sort_by(|one, other| one.labels[0].cmp(&other.labels[0]));
        rows.extend((self.others.messages > 0).then(|| Row {
            labels: vec!["all others".to_owned()],
            tally: self.others,
        }));
        rows
    }
}

/// Labels stand to the left of their columns, and figures to the right.
pub(super) fn write(headings: &[&str], rows: &[Row], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    if rows.is_empty() {
        return Ok(());
    }
    let header = headings
        .iter()
        .chain(&["Messages", "Rate", "Mean size", "Total"]);
    let mut lines = vec![Vec::from_iter(header.map(|text| text.to_string()))];
    lines.extend(rows.iter().map(|row| cells(row, headings.len())));
    let width = |column: usize| lines.iter().map(|it| it[column].chars().count()).max();
    let widths = Vec::from_iter((0..lines[0].len()).filter_map(width));
    writeln!(f)?;
    for line in &lines {
        for (column, (cell, width)) in line.iter().zip(&widths).enumerate() {
            match column {
                0 => write!(f, "{cell:<width$}")?,
                _ if column < headings.len() => write!(f, "  {cell:<width$}")?,
                _ => write!(f, "  {cell:>width$}")?,
            }
        }
        writeln!(f)?;
    }
    Ok(())
}

fn cells(Row { labels, tally }: &Row, label_columns: usize) -> Vec<String> {
    let mut cells = labels.clone();
    cells.resize(label_columns, String::new());
    let mean = tally.bytes.checked_div(tally.messages);
    cells.extend([
        tally.messages.to_string(),
        tally
            .rate()
            .map_or("-".to_owned(), |it| format!("{it:.2} Hz")),
        mean.map_or("-".to_owned(), |it| Bytes(it).to_string()),
        Bytes(tally.bytes).to_string(),
    ]);
    cells
}
