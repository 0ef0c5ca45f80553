//! The search for crowds: a first plan at once, then shorter plans and higher bounds until they meet.

mod descent;
mod joint;
mod lacam;
mod pibt;
mod repair;
mod rounds;
mod sat;
mod subsets;
#[cfg(test)]
mod tests;

use gridwright_base::{Budget, Incumbent, ProofKind};

use self::repair::Ground;
use crate::graph::{Bridges, Compasses, Instance, Node};
use crate::{Puzzle, bound};

/// The share of the budget that an unsettled search leaves for tidying its plan.
const TIDYING_SHARE: f64 = 0.04;

/// Tidying may take half as much work as the search did, or this much.
const LEAST_TIDYING_EFFORT: u64 = 500_000;

/// The work allowed for the first plan, in units of [`scale`].
const FIRST_PLAN_EFFORT: u64 = 40;

/// When a search has done what it was asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    AnyPlan,
    LeastMakespan,
}

impl Aim {
    fn is_met(self, incumbent: &Incumbent<Puzzle>) -> bool {
        incumbent.is_settled() || self == Self::AnyPlan && incumbent.plan().is_some()
    }
}

pub(super) fn solve(incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
    search(Aim::LeastMakespan, incumbent, budget);
}

/// Returns as soon as the incumbent has a plan or is refuted, or the budget ends.
pub(super) fn first_plan(incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
    if !Aim::AnyPlan.is_met(incumbent) {
        search(Aim::AnyPlan, incumbent, budget);
    }
}

fn search(aim: Aim, incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
    let instance = &Instance::new(incumbent.puzzle());
    if Bridges::bytes(&instance.graph) > budget.memory() / 2 {
        return budget.run_out_of_memory();
    }
    let Some(bridges) = &Bridges::new(&instance.graph, budget) else { return };
    if let Some(proof) = bound::refute(instance, bridges) {
        return incumbent.refute(proof);
    }
    let Some(compasses) = &mut survey(instance, incumbent, budget) else { return };
    budget.capped(FIRST_PLAN_EFFORT * scale(incumbent), |budget| {
        lacam::seek(instance, compasses, incumbent, budget)
    });
    if aim == Aim::AnyPlan && aim.is_met(incumbent) {
        return;
    }
    let Some(ground) = &Ground::new(instance, compasses, budget) else { return };
    if aim == Aim::AnyPlan {
        if !rounds::search(aim, ground, bridges, compasses, incumbent, budget) {
            budget.run_out_of_memory();
        }
        return;
    }
    let mut tidied = None;
    // Tidying seldom needs all of its share, and what it leaves goes back to the search.
    loop {
        let had_room = budget.portion(1.0 - TIDYING_SHARE, |budget| {
            rounds::search(aim, ground, bridges, compasses, incumbent, budget)
        });
        if tidied != incumbent.value() {
            tidied = incumbent.value();
            tidy(ground, incumbent, budget);
        }
        if !had_room {
            budget.run_out_of_memory();
        }
        if incumbent.is_settled() || budget.is_exhausted() {
            return;
        }
    }
}

/// Measures every agent's distance. The longest is the first bound.
fn survey<'a>(
    instance: &'a Instance,
    incumbent: &mut Incumbent<Puzzle>,
    budget: &mut Budget,
) -> Option<Compasses<'a>> {
    let compasses = Compasses::new(instance, budget);
    let distances = compasses.distances();
    if let Some(agent) = (0..distances.len()).rev().max_by_key(|&agent| distances[agent]) {
        let distance = distances[agent];
        incumbent.tighten(distance.into(), || {
            ProofKind::Distance
                .because(format!("agent {agent} is {distance} steps from its goal"))
                .agents([agent])
        });
    }
    (distances.len() == instance.agent_count()).then_some(compasses)
}

fn tidy(ground: &Ground, incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
    let Some(plan) = incumbent.plan().filter(|plan| ground.has_room(plan.makespan(), budget.memory())) else {
        return;
    };
    // The tidied plan has to be replayed, and that cannot be interrupted.
    let cells = (plan.makespan() * plan.paths.len()) as u64;
    let affordable = budget.nodes_left().map_or(u64::MAX, |left| left.saturating_sub(2 * cells));
    let effort = (budget.spent() / 2).max(LEAST_TIDYING_EFFORT).max(3 * cells).min(affordable);
    if effort > cells
        && let Some(timeline) =
            budget.capped(effort, |budget| repair::tidy(ground, ground.instance.timeline(plan), budget))
    {
        incumbent.polish(ground.instance.plan(&timeline));
    }
}

/// About the number of cells in a plan: the unit in which efforts are set.
fn scale(incumbent: &Incumbent<Puzzle>) -> u64 {
    incumbent.puzzle().agents().len() as u64 * (incumbent.bound() as u64 + 10)
}

fn offer(
    instance: &Instance,
    timeline: &[Vec<Node>],
    method: &'static str,
    incumbent: &mut Incumbent<Puzzle>,
    budget: &mut Budget,
) {
    budget.spend((timeline.len() * instance.agent_count()) as u64);
    incumbent.offer(instance.plan(timeline), method);
}
