//! Proofs that no plan is shorter than some length, or that there is none.

mod corridor;
mod costs;
mod cuts;
mod queue;
mod single_track;
#[cfg(test)]
mod tests;
mod unsolvable;

pub use costs::{known_sum_of_costs_bound, sum_of_costs_bound};
use gridwright_base::{Budget, Incumbent, Proof};
pub(crate) use unsolvable::refute;

use crate::Puzzle;
use crate::graph::{Bridges, Instance};

/// What a bottleneck proves: no plan has fewer `steps`.
struct Bound {
    steps: u32,
    proof: Proof,
}

/// Raises the bound by the queues at bottlenecks, trying about `breadth` of each kind.
/// Every goal must be within reach.
pub(crate) fn by_bottlenecks(
    instance: &Instance,
    bridges: &Bridges,
    breadth: usize,
    incumbent: &mut Incumbent<Puzzle>,
    budget: &mut Budget,
) {
    budget.portion(0.5, |budget| {
        let busiest = budget.portion(0.25, |budget| corridor::busiest(instance, bridges, breadth, budget));
        for corridor in busiest {
            raise(incumbent, |known| {
                budget.portion(0.5, |budget| corridor::bound(instance, bridges, corridor, known, budget))
            });
        }
    });
    for cut in budget.portion(0.6, |budget| cuts::busiest(instance, 2 * breadth, breadth, budget)) {
        raise(incumbent, |known| queue::bound(instance, &cut, known, budget));
    }
}

/// Lets `prove` try to beat the known bound, unless the puzzle is settled.
fn raise(incumbent: &mut Incumbent<Puzzle>, prove: impl FnOnce(u32) -> Option<Bound>) {
    if !incumbent.is_settled()
        && let Some(Bound { steps, proof }) = prove(incumbent.bound() as u32)
    {
        incumbent.tighten(steps.into(), || proof);
    }
}
