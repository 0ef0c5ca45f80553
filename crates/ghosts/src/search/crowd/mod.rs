//! The search for crowds: a first plan at once, then shorter plans and higher bounds until they meet.

mod circulation;
mod construct;
mod direct;
mod horizon;
mod joint;
mod lacam;
mod negotiation;
mod occupancy;
mod params;
mod pibt;
mod rounds;
mod sat;
mod squeeze;
mod subsets;
#[cfg(test)]
mod tests;

use gridwright_base::{Budget, Incumbent, ProofKind};

use self::direct::DirectPlans;
use self::negotiation::Context;
use self::params::*;
use crate::graph::{Bridges, DistanceTables, Instance, Node};
use crate::{Puzzle, bound};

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

    /// Whether there is more to do, and leave to do it.
    fn is_open(self, incumbent: &Incumbent<Puzzle>, budget: &mut Budget) -> bool {
        !self.is_met(incumbent) && !budget.is_exhausted()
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
    let Some(tables) = &mut survey(instance, incumbent, budget) else { return };
    let direct = &mut DirectPlans::new(instance, bridges, tables.lengths());
    if direct.circulates() {
        direct.run(FIRST_CIRCULATION_EFFORT * scale(incumbent), true, incumbent, budget);
    }
    if aim.is_open(incumbent, budget) {
        let is_tree_like = 2 * bridges.count() > instance.graph.open_count();
        let effort = if is_tree_like { FIRST_LACAM_EFFORT_IN_TREES } else { FIRST_LACAM_EFFORT };
        budget.capped(effort * scale(incumbent), |budget| lacam::seek(instance, tables, incumbent, budget));
    }
    if incumbent.plan().is_none() {
        direct.run(FIRST_CONSTRUCTION_EFFORT * scale(incumbent), true, incumbent, budget);
    }
    if aim == Aim::LeastMakespan {
        budget.keep_back(WRITING_TIME_PER_CELL.mul_f64(plan_cells(incumbent) as f64));
    } else if aim.is_met(incumbent) {
        return;
    }
    if !improve(aim, instance, bridges, tables, direct, incumbent, budget) {
        // The methods that need the least memory are left.
        if incumbent.plan().is_none() {
            direct.run(u64::MAX / 4, true, incumbent, budget);
        }
        if incumbent.plan().is_none() {
            lacam::seek(instance, tables, incumbent, budget);
        }
        if !aim.is_met(incumbent) && !budget.is_exhausted() {
            budget.run_out_of_memory();
        }
    }
}

/// Negotiates, proves and tidies until `aim` is met or the budget ends. `false` if memory ends it instead.
fn improve(
    aim: Aim,
    instance: &Instance,
    bridges: &Bridges,
    tables: &mut DistanceTables,
    direct: &mut DirectPlans,
    incumbent: &mut Incumbent<Puzzle>,
    budget: &mut Budget,
) -> bool {
    let is_refined = tables.refine(usize::MAX, budget);
    bound_by_distance(tables, incumbent);
    if !is_refined {
        return budget.is_exhausted();
    }
    let Some(context) = &Context::new(instance, tables, budget) else { return budget.is_exhausted() };
    if aim == Aim::AnyPlan {
        return rounds::search(aim, context, bridges, tables, direct, incumbent, budget);
    }
    let mut tidied = None;
    // Tidying seldom needs all of its share, and what it leaves goes back to the search.
    loop {
        let had_room = budget.portion(1.0 - TIDYING_SHARE, |budget| {
            rounds::search(aim, context, bridges, tables, direct, incumbent, budget)
        });
        if tidied != incumbent.value() {
            tidied = incumbent.value();
            tidy(context, incumbent, budget);
        }
        if !had_room || !aim.is_open(incumbent, budget) {
            return had_room;
        }
    }
}

/// Finds every agent's way. The longest distance is the first bound.
fn survey<'a>(
    instance: &'a Instance,
    incumbent: &mut Incumbent<Puzzle>,
    budget: &mut Budget,
) -> Option<DistanceTables<'a>> {
    let mut tables = DistanceTables::new(instance, budget);
    let is_whole = tables.lengths().len() == instance.agent_count();
    if is_whole {
        tables.refine(instance.agent_count().isqrt() / 4, budget);
    }
    bound_by_distance(&tables, incumbent);
    is_whole.then_some(tables)
}

fn bound_by_distance(tables: &DistanceTables, incumbent: &mut Incumbent<Puzzle>) {
    if let Some((agent, distance)) = tables.farthest() {
        incumbent.tighten(distance.into(), || {
            ProofKind::Distance
                .because(format!("agent {agent} is {distance} steps from its goal"))
                .agents([agent])
        });
    }
}

fn tidy(context: &Context, incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
    let memory = budget.memory().min(MAX_TIDYING_MEMORY);
    let Some(plan) = incumbent.plan().filter(|plan| context.has_room(plan.makespan(), memory)) else {
        return;
    };
    // The tidied plan has to be replayed, and that cannot be interrupted. Its time is left aside, not only its
    // nodes, since those of tidying can be slower than the search's.
    let (cells, left) = (plan_cells(incumbent), budget.nodes_left().unwrap_or(u64::MAX));
    let affordable = left.saturating_sub(2 * cells);
    let effort = (budget.spent() / 2).max(LEAST_TIDYING_NODES).max(3 * cells).min(affordable);
    if effort <= cells {
        return;
    }
    let timeline = budget.portion(affordable as f64 / left as f64, |budget| {
        budget.capped(effort, |budget| negotiation::tidy(context, context.instance.timeline(plan), budget))
    });
    if let Some(timeline) = timeline {
        incumbent.polish(context.instance.plan(&timeline));
    }
}

fn plan_cells(incumbent: &Incumbent<Puzzle>) -> u64 {
    incumbent.plan().map_or(0, |plan| plan.makespan() as u64 * plan.paths.len() as u64)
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
