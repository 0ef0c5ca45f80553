//! The choice among the solvers of the makespan.

use gridwright_base::{Budget, Incumbent, Limits, Outcome, Vectors};

use super::makespan;
use super::run::Run;
use super::trace::Layer;
use crate::contest;
use crate::contest::bfs;
use crate::{Plan, Puzzle};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case", const_into_str)]
#[non_exhaustive]
pub enum Algorithm {
    /// The fastest method for the maze and the number of ghosts
    #[default]
    Auto,
    /// Negotiated routing with proved bounds: what `auto` uses above three ghosts
    Crowd,
    /// Breadth-first search from both ends: the usual contest solution
    Bidirectional,
    /// Breadth-first search from the starts: the plain reference
    Bfs,
}

/// Searches for a plan of the least makespan until it is proved, or a limit comes.
pub fn solve(puzzle: &Puzzle, algorithm: Algorithm, limits: &Limits) -> Outcome<Plan> {
    let mut run = Run::new(puzzle, limits);
    run.search(algorithm);
    run.incumbent.finish(&run.budget)
}

/// The test of solvability and then construction, with no other method: for verifying that they are complete.
pub fn construct(puzzle: &Puzzle, limits: &Limits) -> Outcome<Plan> {
    let mut run = Run::new(puzzle, limits);
    makespan::construct_only(&mut run.incumbent, &mut run.budget);
    run.incumbent.finish(&run.budget)
}

/// As [`solve`], with the layers that the search grew, in order. Each holds grids of the maze's size, so this
/// is for small puzzles. The search for crowds has no layers.
pub fn trace(puzzle: &Puzzle, algorithm: Algorithm, limits: &Limits) -> (Outcome<Plan>, Vec<Layer>) {
    let mut run = Run { trace: Some(Vec::new()), ..Run::new(puzzle, limits) };
    run.search(algorithm);
    (run.incumbent.finish(&run.budget), run.trace.unwrap_or_default())
}

impl Run<'_> {
    pub(crate) fn search(&mut self, algorithm: Algorithm) {
        self.search_by(algorithm, makespan::solve);
    }

    /// What the exact searches for a few ghosts leave open goes to `crowd`.
    pub(super) fn search_by(
        &mut self,
        algorithm: Algorithm,
        crowd: impl FnOnce(&mut Incumbent<Puzzle>, &mut Budget),
    ) {
        match algorithm {
            Algorithm::Auto => {
                contest::solve(self, Vectors::detect());
                if self.is_open() {
                    crowd(&mut self.incumbent, &mut self.budget);
                }
            }
            Algorithm::Crowd => crowd(&mut self.incumbent, &mut self.budget),
            Algorithm::Bidirectional => {
                bfs::bidirectional(&mut self.incumbent, &mut self.budget, self.trace.as_mut())
            }
            Algorithm::Bfs => bfs::bfs(&mut self.incumbent, &mut self.budget, self.trace.as_mut()),
        }
    }
}
