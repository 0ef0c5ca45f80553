//! Handing a plan to the incumbent.

use gridwright_base::{Budget, Incumbent};

use crate::{Game, Move, Position};

/// What the referee takes for a move, which cannot be interrupted.
pub const NODES_TO_REPLAY: u64 = 2;
/// A gain of less than one part in this many, by a change to the later half of a plan, is a finishing touch.
const FINISHING_TOUCH: i64 = 10;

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

/// Offers `plan`, which scores `score`. If it only adds a finishing touch to the best plan, the credit stays
/// with the algorithm that found that.
pub fn offer_revision(incumbent: &mut Incumbent<Game>, plan: Vec<Move>, score: i64, name: &'static str) {
    let kept =
        incumbent.plan().map_or(0, |best| best.iter().zip(&plan).take_while(|(old, new)| old == new).count());
    let is_touch =
        2 * kept > plan.len() && incumbent.value().is_some_and(|best| score - best < best / FINISHING_TOUCH);
    let finder = incumbent.algorithm().filter(|&finder| is_touch && finder != "start");
    incumbent.offer(plan, finder.unwrap_or(name));
}
