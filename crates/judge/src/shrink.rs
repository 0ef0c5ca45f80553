//! Making a failing input smaller, one edit at a time, for as long as it fails in the same way.

use std::collections::HashSet;
use std::ops::Range;
use std::time::{Duration, Instant};

use gridwright_base::{Grid, Size};

use crate::Halt;

/// Makes an input strictly smaller, or leaves it as it is if the result would be no valid input.
pub(crate) type Edit<Input> = Box<dyn Fn(&mut Input)>;

/// An input that can be cut down.
pub(crate) trait Shrink: Clone {
    /// The edits to try on it, the boldest first.
    fn edits(&self) -> Vec<Edit<Self>>;

    /// The input as the program gets it.
    fn text(&self) -> String;
}

#[derive(Debug)]
pub struct Shrunk<Input, Failure> {
    pub input: Input,
    pub failure: Failure,
    /// Whether every edit was tried on it; if not, time ran out.
    pub is_minimal: bool,
}

pub(crate) fn shrink<Input: Shrink, Failure>(
    input: Input,
    failure: Failure,
    patience: Duration,
    fails_alike: impl Fn(&Input) -> Result<Option<Failure>, Halt>,
) -> Result<Shrunk<Input, Failure>, Halt> {
    let start = Instant::now();
    let mut best = Shrunk { input, failure, is_minimal: false };
    let mut tried = HashSet::from([best.input.text()]);
    while !best.is_minimal {
        best.is_minimal = true;
        // After a success the pass goes on from the same place: the edits before it have just failed.
        let (mut edits, mut next) = (best.input.edits(), 0);
        while let Some(edit) = edits.get(next) {
            if start.elapsed() >= patience {
                return Ok(Shrunk { is_minimal: false, ..best });
            }
            let mut input = best.input.clone();
            edit(&mut input);
            if tried.insert(input.text())
                && let Some(failure) = fails_alike(&input)?
            {
                edits = input.edits();
                best = Shrunk { input, failure, is_minimal: false };
            } else {
                next += 1;
            }
        }
    }
    Ok(best)
}

impl<Input, Failure> Shrunk<Input, Failure> {
    /// The line that stands above the input in a report.
    pub(crate) fn heading(&self) -> &'static str {
        if self.is_minimal {
            "Shrunk to this input:"
        } else {
            "This input may not be the smallest, for time ran out:"
        }
    }
}

/// `grid` with some rows and columns cut out.
pub(crate) fn without<T: Copy>(grid: &Grid<T>, rows: Range<usize>, columns: Range<usize>) -> Grid<T> {
    let old = grid.size();
    let kept =
        old.cells().filter(|cell| !rows.contains(&cell.row.into()) && !columns.contains(&cell.column.into()));
    let size = Size::new(old.rows - rows.len() as u16, old.columns - columns.len() as u16);
    Grid::new(size, kept.map(|cell| grid[cell]).collect())
}
