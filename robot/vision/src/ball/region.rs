//! Connected regions of the ball's colour.

use std::ops::Range;

use glam::Vec2;

use crate::ClassifiedImage;

/// Neighbouring pixels of one row.
#[derive(Clone, Debug)]
struct Run {
    y: usize,
    columns: Range<usize>,
}

/// A set of pixels, as runs in reading order. It is never empty.
#[derive(Debug)]
pub(super) struct Region {
    runs: Vec<Run>,
    level: u8,
}

impl Region {
    /// Whole rows of a frame, if `rows` holds any.
    pub(super) fn of_rows(rows: Range<usize>, width: usize) -> Option<Self> {
        let runs: Vec<Run> = rows
            .map(|y| Run {
                y,
                columns: 0..width,
            })
            .collect();
        (!runs.is_empty()).then_some(Self { runs, level: 0 })
    }

    /// The connected parts of this region that have the ball's colour at `strength` or more, and
    /// cover at least `least_area` pixels.
    pub(super) fn parts(
        &self,
        classified: &ClassifiedImage,
        strength: u8,
        least_area: usize,
    ) -> Vec<Self> {
        let runs = self.runs_of_strength(classified, strength);
        let mut roots = connect(&runs);
        let mut areas = vec![0; runs.len()];
        for (i, run) in runs.iter().enumerate() {
            // A run's parent comes before it, so it already points at the root.
            roots[i] = roots[roots[i]];
            areas[roots[i]] += run.columns.len();
        }
        let mut parts: Vec<Self> = Vec::new();
        let mut part_of_root = vec![None; runs.len()];
        for (run, root) in runs.into_iter().zip(roots) {
            if areas[root] >= least_area {
                let part = *part_of_root[root].get_or_insert_with(|| {
                    parts.push(Self {
                        runs: Vec::new(),
                        level: strength,
                    });
                    parts.len() - 1
                });
                parts[part].runs.push(run);
            }
        }
        parts
    }

    fn runs_of_strength(&self, classified: &ClassifiedImage, strength: u8) -> Vec<Run> {
        let mut runs = Vec::new();
        for &Run { y, ref columns } in &self.runs {
            let row = &classified.row(y)[..columns.end];
            let mut x = columns.start;
            while let Some(gap) = row[x..].iter().position(|c| c.ball_strength() >= strength) {
                let start = x + gap;
                x = start
                    + row[start..]
                        .iter()
                        .take_while(|c| c.ball_strength() >= strength)
                        .count();
                runs.push(Run {
                    y,
                    columns: start..x,
                });
            }
        }
        runs
    }

    /// The strength of the ball's colour that every pixel has at least.
    pub(super) fn level(&self) -> u8 {
        self.level
    }

    /// Every `step`th pixel of every `step`th row, as column and row.
    pub(super) fn pixels(&self, step: usize) -> impl Iterator<Item = (usize, usize)> {
        let top = self.runs[0].y;
        let runs = self
            .runs
            .iter()
            .filter(move |run| (run.y - top).is_multiple_of(step));
        runs.flat_map(move |run| run.columns.clone().step_by(step).map(|x| (x, run.y)))
    }

    /// The top left and bottom right corners of the box around the region.
    pub(super) fn bounds(&self) -> (Vec2, Vec2) {
        self.runs
            .iter()
            .fold((Vec2::INFINITY, Vec2::ZERO), |(min, max), run| {
                let first = Vec2::new(run.columns.start as f32, run.y as f32);
                let last = Vec2::new(run.columns.end as f32, run.y as f32 + 1.0);
                (min.min(first), max.max(last))
            })
    }

    /// The ends of each row and of each column: the outer edge, without the holes of a pattern.
    pub(super) fn outline(&self) -> Vec<Vec2> {
        let (min, max) = self.bounds();
        let left = min.x as usize;
        let mut columns = vec![(usize::MAX, 0); max.x as usize - left];
        let mut points = Vec::new();
        for row in self.runs.chunk_by(|a, b| a.y == b.y) {
            let y = row[0].y;
            let ends = [row[0].columns.start, row[row.len() - 1].columns.end];
            points.extend(ends.map(|x| Vec2::new(x as f32, y as f32 + 0.5)));
            for run in row {
                for (top, bottom) in &mut columns[run.columns.start - left..run.columns.end - left]
                {
                    (*top, *bottom) = (y.min(*top), y + 1);
                }
            }
        }
        for (x, (top, bottom)) in (left..).zip(columns) {
            points.extend([top, bottom].map(|y| Vec2::new(x as f32 + 0.5, y as f32)));
        }
        points
    }
}

/// Joins runs that touch (union-find). Gives each run's parent: itself, or an earlier run.
fn connect(runs: &[Run]) -> Vec<usize> {
    fn root(parents: &mut [usize], mut run: usize) -> usize {
        while parents[run] != run {
            parents[run] = parents[parents[run]];
            run = parents[run];
        }
        run
    }

    let mut parents: Vec<usize> = (0..runs.len()).collect();
    let mut first_above = 0;
    for (i, run) in runs.iter().enumerate() {
        while (runs[first_above].y + 1, runs[first_above].columns.end) <= (run.y, run.columns.start)
        {
            first_above += 1;
        }
        let touches =
            |&j: &usize| runs[j].y + 1 == run.y && runs[j].columns.start < run.columns.end;
        for above in (first_above..i).take_while(touches) {
            let (a, b) = (root(&mut parents, above), root(&mut parents, i));
            parents[a.max(b)] = a.min(b);
        }
    }
    parents
}
