//! Connected regions of the ball's colour.

use std::ops::Range;

use glam::Vec2;

use crate::grid::{Grid, Lattice};

/// Neighbouring cells of one row.
#[derive(Clone, Debug)]
struct Run {
    y: usize,
    columns: Range<usize>,
}

/// A set of a grid's cells, as runs in reading order. It is never empty.
pub(super) struct Region<'a> {
    grid: &'a Grid,
    runs: Vec<Run>,
    level: u8,
}

impl<'a> Region<'a> {
    /// The whole of a grid from row `top` down, if that holds any cells.
    pub(super) fn of_rows(grid: &'a Grid, top: usize) -> Option<Self> {
        let runs: Vec<Run> = (top..grid.rows)
            .map(|y| Run {
                y,
                columns: 0..grid.columns,
            })
            .collect();
        (!runs.is_empty()).then_some(Self {
            grid,
            runs,
            level: 0,
        })
    }

    /// The connected parts of this region that have the ball's colour at `strength` or more,
    /// reach `least_peak` somewhere, and cover at least `least_area` pixels.
    pub(super) fn parts(&self, strength: u8, least_peak: u8, least_area: usize) -> Vec<Self> {
        let runs = self.runs_of_strength(strength);
        let mut roots = connect(&runs);
        let mut tallies = vec![Tally::default(); runs.len()];
        for (i, run) in runs.iter().enumerate() {
            // A run's parent comes before it, so it already points at the root.
            roots[i] = roots[roots[i]];
            let tally = &mut tallies[roots[i]];
            tally.cells += run.columns.len();
            tally.runs += 1;
            let mut colours = self.grid.row(run.y)[run.columns.clone()].iter();
            tally.has_peak = tally.has_peak || colours.any(|it| it.ball_strength() >= least_peak);
        }
        let least_cells = least_area.div_ceil(self.lattice().step.pow(2));
        let mut parts: Vec<Self> = Vec::new();
        for (run, root) in runs.into_iter().zip(roots) {
            let tally = &mut tallies[root];
            if tally.has_peak && tally.cells >= least_cells {
                let part = *tally.part.get_or_insert_with(|| {
                    parts.push(Self {
                        grid: self.grid,
                        runs: Vec::with_capacity(tally.runs),
                        level: strength,
                    });
                    parts.len() - 1
                });
                parts[part].runs.push(run);
            }
        }
        parts
    }

    fn runs_of_strength(&self, strength: u8) -> Vec<Run> {
        let mut runs = Vec::with_capacity(self.runs.len());
        for &Run { y, ref columns } in &self.runs {
            let row = &self.grid.row(y)[..columns.end];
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

    pub(super) fn lattice(&self) -> Lattice {
        self.grid.lattice
    }

    /// The strength of the ball's colour that every cell has at least.
    pub(super) fn level(&self) -> u8 {
        self.level
    }

    /// How many pixels it covers.
    pub(super) fn area(&self) -> usize {
        let cells = self.runs.iter().map(|run| run.columns.len());
        cells.sum::<usize>() * self.lattice().step.pow(2)
    }

    /// Some of its pixels, about `spacing` apart, as column and row.
    pub(super) fn pixels(&self, spacing: usize) -> impl Iterator<Item = (usize, usize)> {
        let (top, lattice) = (self.runs[0].y, self.lattice());
        let step = spacing.div_ceil(lattice.step);
        let runs = (self.runs.iter()).filter(move |run| (run.y - top).is_multiple_of(step));
        runs.flat_map(move |run| {
            let columns = run.columns.clone().step_by(step);
            columns.map(move |x| lattice.pixel(x, run.y))
        })
    }

    /// The top left and bottom right corners of the box around the region, in pixels.
    pub(super) fn bounds(&self) -> (Vec2, Vec2) {
        let (columns, last) = (self.columns(), self.runs.len() - 1);
        let corner = |x: usize, y: usize| self.lattice().to_image(Vec2::new(x as f32, y as f32));
        (
            corner(columns.start, self.runs[0].y),
            corner(columns.end, self.runs[last].y + 1),
        )
    }

    fn columns(&self) -> Range<usize> {
        let (start, end) = self.runs.iter().fold((usize::MAX, 0), |(start, end), run| {
            (run.columns.start.min(start), run.columns.end.max(end))
        });
        start..end
    }

    /// The ends of each row and of each column: the outer edge, without the holes of a pattern.
    pub(super) fn outline(&self) -> Vec<Vec2> {
        let Range { start: left, end } = self.columns();
        let mut columns = vec![(usize::MAX, 0); end - left];
        let mut points = Vec::with_capacity(2 * (columns.len() + self.runs.len()));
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
        for point in &mut points {
            *point = self.lattice().to_image(*point);
        }
        points
    }
}

/// What is known of a connected part while its runs are gathered.
#[derive(Clone, Default)]
struct Tally {
    cells: usize,
    runs: usize,
    has_peak: bool,
    /// Its index among the parts that are kept.
    part: Option<usize>,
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
