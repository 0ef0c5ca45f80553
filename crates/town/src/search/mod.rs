//! The algorithms, and the one way to run them.

mod anneal;
mod arms;
mod arrival;
mod backward;
mod construct;
mod episodes;
mod evaluation;
mod exact;
mod forward;
mod greedy;
mod kit;
mod lookahead;
mod opening;
mod options;
pub mod params;
mod portfolio;
mod shape;
mod uniform_line;
mod window;

use gridwright_base::{Budget, Incumbent, Limits, Outcome, ProofKind};

pub use evaluation::Evaluation;
pub use options::{Algorithm, Options};

use crate::bound::upper_bound;
use crate::{Game, Move};

/// Searches for the best plan. There always is one, if only the empty plan.
pub fn solve(game: &Game, options: &Options, limits: &Limits) -> Outcome<Vec<Move>> {
    let budget = &mut Budget::new(limits);
    let bound = upper_bound(game);
    let mut incumbent =
        Incumbent::new(game, bound.score, ProofKind::Counting.because(bound.reason)).observed(budget);
    incumbent.offer(Vec::new(), "none");
    incumbent.offer(game.best_prefix(&options.start).to_vec(), "start");
    if !incumbent.is_settled() {
        portfolio::solve(&mut incumbent, options.algorithm, options.evaluation, budget);
    }
    incumbent.finish(budget)
}
