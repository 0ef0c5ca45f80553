//! Handing a plan to the incumbent.

use gridwright_base::{Budget, Incumbent};

use crate::{Game, Move, Position};

/// What the referee takes for a move, which cannot be interrupted.
pub const NODES_TO_REPLAY: u64 = 2;

/// Extends a plan, given the position that it leads to, for as long as that pays. The portfolio chooses one
/// for each algorithm that may leave tiles or items over.
pub type Completion = fn(&Position, Vec<Move>, &mut Budget) -> Vec<Move>;

/// Offers `plan`, extended by `completion` on at most `share` of the budget.
pub fn offer_completed(
    incumbent: &mut Incumbent<Game>,
    plan: Vec<Move>,
    name: &'static str,
    (completion, share): (Completion, f64),
    budget: &mut Budget,
) {
    budget.spend(2 * NODES_TO_REPLAY * plan.len() as u64);
    let plan = match incumbent.puzzle().replay(&plan) {
        Ok(position) => budget.portion(share, |budget| completion(&position, plan, budget)),
        Err(_) => plan,
    };
    incumbent.offer(plan, name);
}
