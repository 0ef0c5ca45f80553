//! The answer to a case that a user supplies.

use std::time::Duration;

use gridwright_base::{Limits, Outcome};
use gridwright_ghosts::promises::{MOST_GHOSTS, SIDES};
use gridwright_ghosts::{Algorithm, Plan, Puzzle, solve};

/// Solves a case from a user's file. One of the contest's size is always settled; a larger one gets a second.
pub(super) fn solve_briefly(puzzle: &Puzzle) -> Outcome<Plan> {
    let size = puzzle.maze().size();
    let is_large = puzzle.agents().len() > MOST_GHOSTS || size.rows.max(size.columns) > *SIDES.end();
    solve(
        puzzle,
        Algorithm::Auto,
        &Limits { time: is_large.then_some(Duration::from_secs(1)), ..Limits::default() },
    )
}
