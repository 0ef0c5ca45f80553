//! What every stage asks of the incumbent, and gives it.

use gridwright_base::{Budget, Incumbent};

use crate::{Plan, Puzzle};

/// When a search has done what it was asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aim {
    AnyPlan,
    LeastMakespan,
}

impl Aim {
    pub fn is_met(self, incumbent: &Incumbent<Puzzle>) -> bool {
        incumbent.is_settled() || self == Self::AnyPlan && incumbent.plan().is_some()
    }

    /// Whether there is more to do, and leave to do it.
    pub fn is_open(self, incumbent: &Incumbent<Puzzle>, budget: &mut Budget) -> bool {
        !self.is_met(incumbent) && !budget.is_exhausted()
    }
}

pub(crate) fn plan_cells(incumbent: &Incumbent<Puzzle>) -> u64 {
    incumbent.plan().map_or(0, |plan| plan.makespan() as u64 * plan.paths.len() as u64)
}

/// About the number of cells in a plan: the unit in which efforts are set.
pub(crate) fn scale(incumbent: &Incumbent<Puzzle>) -> u64 {
    incumbent.puzzle().agents().len() as u64 * (incumbent.bound() as u64 + 10)
}

/// Charges for the replay.
pub(crate) fn offer(
    plan: Plan,
    method: &'static str,
    incumbent: &mut Incumbent<Puzzle>,
    budget: &mut Budget,
) {
    budget.spend((plan.paths.len() * (plan.makespan() + 1)) as u64);
    incumbent.offer(plan, method);
}
