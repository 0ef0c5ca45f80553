//! The contest's ghosts problem: files of cases, answered by one number each.

mod answers;
mod cases;
mod check;
mod diagnosis;
mod edits;
mod filmstrip;
mod misreading;
mod pattern;
mod slips;
mod speed;
mod stress;
mod survey;
mod validate;

pub use answers::Mismatch;
pub use cases::{Case, File, Unfit};
pub use check::check;
pub use diagnosis::Diagnosis;
pub use misreading::Misreading;
pub use pattern::Pattern;
pub use slips::Slip;
pub use speed::{Allowance, Speed};
pub use stress::{Fault, Finding, Stress};
pub use validate::validate;

use std::time::Duration;

use gridwright_base::{Limits, Outcome};
use gridwright_ghosts::promises::{MOST_GHOSTS, SIDES};
use gridwright_ghosts::{Algorithm, Plan, Puzzle, solve};

/// Solves a case from a user's file. One of the contest's size is always settled; a larger one gets a second.
fn solve_briefly(puzzle: &Puzzle) -> Outcome<Plan> {
    let size = puzzle.maze().size();
    let is_large = puzzle.agents().len() > MOST_GHOSTS || size.rows.max(size.columns) > *SIDES.end();
    solve(
        puzzle,
        Algorithm::Auto,
        &Limits { time: is_large.then_some(Duration::from_secs(1)), ..Limits::default() },
    )
}
