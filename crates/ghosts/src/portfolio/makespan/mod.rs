//! The search for crowds: a first plan at once, then shorter plans and higher bounds until they meet.

mod stages;
#[cfg(test)]
mod tests;

use gridwright_base::{Budget, Incumbent};

pub(super) use self::stages::construct_only;
use self::stages::search;
use super::progress::Aim;
use crate::Puzzle;

pub(super) fn solve(incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
    search(Aim::LeastMakespan, None, incumbent, budget);
}

/// Shortens the plan for at most `share` of the budget. Finding one may take all of it.
pub(super) fn solve_within(share: f64, incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
    search(Aim::LeastMakespan, Some(share), incumbent, budget);
    first_plan(incumbent, budget);
}

/// Returns as soon as the incumbent has a plan or is refuted, or the budget ends.
pub(super) fn first_plan(incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
    if !Aim::AnyPlan.is_met(incumbent) {
        search(Aim::AnyPlan, None, incumbent, budget);
    }
}
