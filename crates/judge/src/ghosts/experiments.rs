//! Changing a case that a program fails, in ways that should not matter, to see which change cures it.
//!
//! One case says little, for a search that depends on the order of its moves is cured by chance. So each change
//! is also made to other cases that the program failed.

use std::fmt;
use std::time::{Duration, Instant};

use gridwright_base::{Cell, Grid, Size};
use gridwright_ghosts::{Agent, Maze};
use strum::VariantArray;

use super::Case;
use super::fault::fault_of;
use crate::{Halt, Program};

pub(super) const MOST_CASES: usize = 20;
/// Fewer cases than this say nothing of a change.
const LEAST_TRIED: usize = 6;

#[derive(Clone, Copy, strum::Display, VariantArray)]
pub(super) enum Change {
    #[strum(to_string = "rows and columns exchanged")]
    Transposed,
    #[strum(to_string = "mirrored left to right")]
    Mirrored,
    #[strum(to_string = "starts and goals exchanged")]
    Reversed,
    #[strum(to_string = "padded with wall to a square")]
    Squared,
    #[strum(to_string = "padded with wall all round")]
    Padded,
    #[strum(to_string = "with a ghost fewer")]
    GhostFewer,
    #[strum(to_string = "with a ghost more")]
    GhostMore,
}

impl Change {
    /// `None` if it would change nothing, or break a promise of the contest.
    fn apply(self, case: &Case) -> Option<Case> {
        let (puzzle, Size { rows, columns }) = (&case.puzzle, case.size());
        let moved = |size: Size, to: &dyn Fn(Cell) -> Cell| {
            let mut open = Grid::filled(size, false);
            puzzle.maze().open_cells().for_each(|cell| open[to(cell)] = true);
            let agents = puzzle.agents().iter().map(|it| Agent { start: to(it.start), goal: to(it.goal) });
            case.changed(Maze::new(open), agents.collect())
        };
        let with = |agents: Vec<Agent>| case.changed(puzzle.maze().clone(), agents);
        match self {
            Self::Transposed => moved(Size::new(columns, rows), &|cell| Cell::new(cell.column, cell.row)),
            Self::Mirrored => moved(case.size(), &|cell| Cell::new(cell.row, columns - 1 - cell.column)),
            Self::Squared => moved(Size::new(case.side(), case.side()), &|cell| cell),
            Self::Padded => {
                moved(Size::new(rows + 2, columns + 2), &|cell| Cell::new(cell.row + 1, cell.column + 1))
            }
            Self::Reversed => {
                with(puzzle.agents().iter().map(|it| Agent { start: it.goal, goal: it.start }).collect())
            }
            Self::GhostFewer => with(puzzle.agents()[..case.ghosts() - 1].to_vec()),
            Self::GhostMore => {
                let is_free =
                    |cell: &Cell| puzzle.agents().iter().all(|it| it.start != *cell && it.goal != *cell);
                let mut free = puzzle.maze().open_cells().filter(is_free);
                with([puzzle.agents(), &[Agent { start: free.next()?, goal: free.next()? }]].concat())
            }
        }
    }
}

/// For each case, the shrunk one first: whether each [`Change`] cured it, if it could be made.
#[derive(Debug)]
pub struct Experiments(Vec<Vec<Option<bool>>>);

impl Experiments {
    /// The first of `failures` is tried however long it takes.
    pub(super) fn run(program: &Program, failures: &[&Case], patience: Duration) -> Result<Self, Halt> {
        let (start, mut results) = (Instant::now(), Vec::new());
        for case in failures.iter().take(MOST_CASES) {
            let passes = |changed: Case| Ok(fault_of(program, &changed.into())?.is_none());
            let cures = Change::VARIANTS.iter().map(|change| change.apply(case).map(passes).transpose());
            results.push(cures.collect::<Result<_, Halt>>()?);
            if start.elapsed() >= patience {
                break;
            }
        }
        Ok(Self(results))
    }

    /// The share of the cases that it cured, if it was tried on enough.
    pub(super) fn share_cured(&self, change: Change) -> Option<f64> {
        let (cured, tried) = self.tally(change);
        (tried >= LEAST_TRIED).then(|| cured as f64 / tried as f64)
    }

    /// How many cases it cured, of how many.
    fn tally(&self, change: Change) -> (usize, usize) {
        let cures = self.0.iter().filter_map(|cures| cures[change as usize]);
        (cures.clone().filter(|&is_cured| is_cured).count(), cures.count())
    }
}

impl fmt::Display for Experiments {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{:32}{:13}of the failures tried", "Which change cures it?", "this input")?;
        for (&change, first) in Change::VARIANTS.iter().zip(&self.0[0]) {
            let first = first.map_or("-", |is_cured| if is_cured { "cured" } else { "still fails" });
            if let (cured, tried @ 1..) = self.tally(change) {
                writeln!(out, "  {change:30}{first:13}{cured} of {tried} cured")?;
            }
        }
        Ok(())
    }
}
