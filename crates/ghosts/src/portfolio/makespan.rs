//! The search for the least makespan of a crowd: a first plan at once, then shorter plans and higher bounds until
//! they meet.
//!
//! After the first plan, the stages of [`Worker::stages`] take turns in rounds, each twice as long as the last. Threads
//! share one negotiation of a large crowd. For a small one, or one that has stalled, each thread is a worker with stages of its
//! own, and they pool their results between rounds.

#[cfg(test)]
mod tests;

use std::time::Duration;

use gridwright_base::{Budget, Incumbent, ProofKind, Stop, Turn, Vectors};

use super::progress::{Aim, plan_cells, scale};
use super::stages::{Stage, leaving, round, rounds};
use crate::contest::bfs;
use crate::exact::subsets;
use crate::graph::{Bridges, DistanceTables, Instance};
use crate::improve::makespan::Context;
use crate::improve::makespan::horizon::HorizonSearch;
use crate::improve::tidy;
use crate::initial::direct::DirectPlans;
use crate::initial::{lacam, push_and_rotate};
use crate::params::makespan::*;
use crate::params::negotiation::LEAST_SHARED_TURNS;
use crate::routing::sweep::Router;
use crate::{Puzzle, bound};

/// What is kept back for writing each cell of the plan.
const WRITING_TIME_PER_CELL: Duration = Duration::from_nanos(40);

pub(super) fn solve(incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
    search(Aim::LeastMakespan, 1.0, incumbent, budget);
}

/// Shortens the plan for at most `share` of the budget. Finding one may take all of it.
pub(super) fn solve_within(share: f64, incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
    search(Aim::LeastMakespan, share, incumbent, budget);
    first_plan(incumbent, budget);
}

/// Returns as soon as the incumbent has a plan or is refuted, or the budget ends.
pub(super) fn first_plan(incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
    if !Aim::AnyPlan.is_met(incumbent) {
        search(Aim::AnyPlan, 1.0, incumbent, budget);
    }
}

/// One run of Push and Rotate, in an order that depends on the seed.
pub(super) fn construct_only(incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
    let instance = &Instance::new(incumbent.puzzle());
    let Some((bridges, tables)) = analyse(instance, incumbent, budget) else { return };
    let attempt = budget.random().below(2);
    if let Some(timeline) =
        push_and_rotate::plan(instance, &instance.starts, &bridges, tables.lengths(), attempt, budget)
    {
        incumbent.offer(instance.plan(&timeline), "push and swap");
    }
}

/// All that follows the first tries for a plan gets `share` of what they leave.
fn search(aim: Aim, share: f64, incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
    let instance = &Instance::new(incumbent.puzzle());
    let Some((bridges, mut tables)) = analyse(instance, incumbent, budget) else { return };
    let mut direct = DirectPlans::new(instance, &bridges, tables.lengths());
    first_tries(aim, instance, &bridges, &mut tables, &mut direct, incumbent, budget);
    if aim == Aim::LeastMakespan {
        budget.keep_back(WRITING_TIME_PER_CELL.mul_f64(plan_cells(incumbent) as f64));
    }
    let mut stop = Stop::Memory;
    budget.portion(share, |budget| {
        stop = leaving(TIDYING_EFFORT.get() * scale(incumbent), TIDYING_SHARE.get(), budget, |budget| {
            if aim.is_open(incumbent, budget) {
                improve(aim, instance, &bridges, &mut tables, &direct, incumbent, budget);
            }
        });
    });
    if stop == Stop::Memory {
        // The methods that need the least memory are left.
        budget.portion(1.0, |budget| direct.run(Aim::AnyPlan, incumbent, budget));
        if incumbent.plan().is_none() {
            lacam::seek(instance, &mut tables, incumbent, budget);
        }
    }
    let distances = tables.lengths().to_vec();
    drop((tables, direct));
    if aim == Aim::LeastMakespan {
        polish(instance, &distances, incumbent, budget);
    }
    if share == 1.0 && !aim.is_met(incumbent) {
        budget.end(stop);
    }
}

/// Decides whether there is a plan, and finds every agent's way. `None` if there is none, or the budget ends.
fn analyse<'a>(
    instance: &'a Instance,
    incumbent: &mut Incumbent<Puzzle>,
    budget: &mut Budget,
) -> Option<(Bridges, DistanceTables<'a>)> {
    if !budget.can_hold(2 * Bridges::bytes(&instance.graph)) {
        return None;
    }
    let bridges = Bridges::new(&instance.graph, budget)?;
    if let Some(proof) = bound::refute(instance, &bridges) {
        incumbent.refute(proof);
        return None;
    }
    let mut tables = DistanceTables::new(instance, budget);
    let is_whole = tables.lengths().len() == instance.agent_count();
    if is_whole {
        tables.refine(instance.agent_count().isqrt() / 4, budget);
    }
    bound_by_distance(&tables, incumbent);
    is_whole.then_some((bridges, tables))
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

/// They go the same way whether or not a plan was given to start from, so that such a plan switches nothing off.
fn first_tries(
    aim: Aim,
    instance: &Instance,
    bridges: &Bridges,
    tables: &mut DistanceTables,
    direct: &mut DirectPlans,
    incumbent: &mut Incumbent<Puzzle>,
    budget: &mut Budget,
) {
    if direct.circulates() && aim.is_open(incumbent, budget) {
        let nodes = FIRST_CIRCULATION_EFFORT.get() * scale(incumbent);
        budget.portion(1.0, |budget| direct.attempt(nodes, incumbent, budget));
    }
    let is_tree_like = 2 * bridges.count() > instance.graph.open_count();
    let effort = if is_tree_like { FIRST_LACAM_EFFORT_IN_TREES.get() } else { FIRST_LACAM_EFFORT.get() };
    let has_plan = aim.is_open(incumbent, budget)
        && budget
            .capped(effort * scale(incumbent), |budget| lacam::seek(instance, tables, incumbent, budget));
    if !has_plan && direct.shortest.is_none() && aim.is_open(incumbent, budget) {
        let nodes = FIRST_PUSH_AND_ROTATE_EFFORT.get() * scale(incumbent);
        budget.portion(1.0, |budget| direct.attempt(nodes, incumbent, budget));
    }
}

/// Returns when `aim` is met, the budget ends, or there is no memory to negotiate in.
fn improve(
    aim: Aim,
    instance: &Instance,
    bridges: &Bridges,
    tables: &mut DistanceTables,
    direct: &DirectPlans,
    incumbent: &mut Incumbent<Puzzle>,
    budget: &mut Budget,
) {
    let is_refined = tables.refine(usize::MAX, budget);
    bound_by_distance(tables, incumbent);
    if !is_refined {
        return;
    }
    let Some(context) = &Context::new(instance, tables, budget) else { return };
    // A first look at the bottlenecks lets the negotiation begin at a likely horizon.
    let first_round = FIRST_ROUND_EFFORT.get() * scale(incumbent);
    budget.capped((first_round as f64 * FIRST_BOTTLENECKS.get()) as u64, |budget| {
        bound::by_bottlenecks(instance, bridges, BOTTLENECKS_PER_ROUND.get(), incumbent, budget)
    });
    let router =
        Router::new(&context.space, Vectors::detect(), budget.memory() / 8 / budget.threads() as u64);
    let worker = |number| Worker {
        aim,
        instance,
        bridges,
        context,
        place: (number, 1),
        routers: vec![router.clone(); if number == 0 { budget.threads() } else { 1 }],
        negotiation: Some(HorizonSearch::new(context, number)),
        direct: direct.for_thread(number),
        bottlenecks: BOTTLENECKS_PER_ROUND.get(),
    };
    let mut workers = Vec::from_iter((0..budget.threads()).map(|number| (worker(number), Worker::stages())));
    let mut later_nodes = budget.nodes_left().unwrap_or(u64::MAX);
    rounds((first_round, 2), incumbent, budget, |incumbent, budget| {
        later_nodes = later_nodes.saturating_sub(budget.nodes_left().unwrap_or(0));
        let count = if workers[0].0.needs_all_threads(budget) { 1 } else { workers.len() };
        for (worker, _) in &mut workers {
            (worker.place.1, worker.direct.later_nodes) = (count, later_nodes);
        }
        if incumbent.plan().is_none() {
            budget.portion(PLANLESS_LACAM_SHARE.get(), |budget| {
                lacam::seek(instance, tables, incumbent, budget)
            });
        }
        budget.with_memory(0.6, |budget| match &mut workers[..count] {
            [(worker, stages)] => drop(round(stages, worker, incumbent, budget)),
            all => incumbent.race(budget, all, |(worker, stages), incumbent, budget| {
                round(stages, worker, incumbent, budget);
            }),
        });
        let has_memory = workers[..count].iter().any(|(worker, _)| worker.negotiation.is_some());
        if has_memory && !aim.is_met(incumbent) { Turn::Paused } else { Turn::Retired }
    });
}

struct Worker<'a> {
    aim: Aim,
    instance: &'a Instance,
    bridges: &'a Bridges,
    context: &'a Context,
    /// Its number, and how many workers there are.
    place: (usize, usize),
    /// One for each of its threads.
    routers: Vec<Router<'a>>,
    /// `None` once it has run out of memory.
    negotiation: Option<HorizonSearch<'a>>,
    direct: DirectPlans<'a>,
    /// How many of each kind were examined last time.
    bottlenecks: usize,
}

impl Worker<'_> {
    fn stages() -> Vec<Stage<Self, Puzzle>> {
        vec![
            Stage { weight: |it, best| it.weight(NEGOTIATION.get(), best), turn: Self::negotiate },
            Stage {
                weight: |it, best| it.proving_weight(BOTTLENECKS.get(), best),
                turn: Self::examine_bottlenecks,
            },
            Stage { weight: |it, best| it.subset_weight(JOINT.get(), best), turn: Self::search_jointly },
            Stage { weight: |it, best| it.subset_weight(SAT.get(), best), turn: Self::solve_formulas },
            Stage {
                weight: Self::bfs_weight,
                turn: |_, best, budget| {
                    budget.with_memory(0.3, |budget| bfs::bidirectional(best, budget, None))
                },
            },
            Stage {
                weight: Self::direct_weight,
                turn: |it, best, budget| it.direct.run(it.aim, best, budget),
            },
        ]
    }

    /// A large negotiation is better hurried than repeated, until it stalls with few conflicts and needs luck.
    fn needs_all_threads(&self, budget: &Budget) -> bool {
        let memory = budget.memory() / 8 / budget.threads() as u64;
        self.instance.agent_count() >= 2 * LEAST_SHARED_TURNS.get()
            && !self.direct.circulates()
            && !self.negotiation.as_ref().is_some_and(|negotiation| negotiation.is_worth_repeating(memory))
    }

    fn weight(&self, weight: f64, incumbent: &Incumbent<Puzzle>) -> f64 {
        if self.aim.is_met(incumbent) { 0.0 } else { weight }
    }

    /// Until a negotiation has failed to end its conflicts, nothing suggests that the bound is too low. The last
    /// worker then does the proving of all.
    fn proving_weight(&self, weight: f64, incumbent: &Incumbent<Puzzle>) -> f64 {
        let has_conflicts = self.negotiation.as_ref().is_some_and(|negotiation| negotiation.conflicts() > 0);
        let (own, count) = self.place;
        self.weight(if has_conflicts && own + 1 == count { weight * count as f64 } else { 0.0 }, incumbent)
    }

    fn subset_weight(&self, weight: f64, incumbent: &Incumbent<Puzzle>) -> f64 {
        let share = match incumbent.value() {
            _ if self.instance.agent_count() <= SMALL_CROWD.get() => 1.0,
            Some(best) if best == incumbent.bound() + 1 => LAST_STEP_SHARE.get(),
            _ => LARGE_CROWD_SHARE.get(),
        };
        self.proving_weight(weight * share, incumbent)
    }

    /// A search of all joint positions suits a puzzle that has few.
    fn bfs_weight(&self, incumbent: &Incumbent<Puzzle>) -> f64 {
        let is_small = self.context.space.arrangements() <= MAX_BFS_POSITIONS.get();
        self.proving_weight(if is_small { BFS.get() } else { 0.0 }, incumbent)
    }

    /// Whether the best plan is poor. Push and Rotate gains little, so it also waits while the negotiation gains.
    fn is_stuck(&self, incumbent: &Incumbent<Puzzle>) -> bool {
        let is_progressing = self.negotiation.as_ref().is_some_and(HorizonSearch::is_progressing);
        (self.direct.circulates() || !is_progressing)
            && incumbent.value().is_some_and(|best| best as f64 > POOR_GAP.get() * incumbent.bound() as f64)
    }

    fn direct_weight(&self, incumbent: &Incumbent<Puzzle>) -> f64 {
        let Some(best) = incumbent.value() else {
            return self.weight(PLANLESS_DIRECT.get(), incumbent);
        };
        let weight = match self.direct.shortest {
            _ if !self.is_stuck(incumbent) => 0.0,
            Some(own) if self.direct.circulates() && own as i64 <= best => CIRCULATION.get(),
            Some(own) if own as f64 <= COMPETING_GAP.get() * best as f64 => PUSH_AND_ROTATE.get(),
            _ if self.direct.circulates() => PUSH_AND_ROTATE.get(),
            _ => 0.0,
        };
        self.weight(weight, incumbent)
    }

    fn negotiate(&mut self, incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
        let Some(negotiation) = &mut self.negotiation else { return };
        let routers = &mut self.routers[..budget.threads()];
        budget.with_memory(0.8, |budget| negotiation.run(self.aim, routers, incumbent, budget));
        if budget.stop() == Some(Stop::Memory) {
            self.negotiation = None;
        }
    }

    fn examine_bottlenecks(&mut self, incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
        self.bottlenecks += BOTTLENECKS_PER_ROUND.get();
        bound::by_bottlenecks(self.instance, self.bridges, self.bottlenecks, incumbent, budget);
    }

    fn entangled(&self) -> Vec<usize> {
        self.negotiation.as_ref().map_or(Vec::new(), |it| it.most_entangled(MAX_ENTANGLED.get()))
    }

    fn search_jointly(&mut self, incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
        budget.with_memory(0.3, |budget| {
            subsets::by_joint_search(&self.context.space, &self.entangled(), incumbent, budget)
        });
    }

    fn solve_formulas(&mut self, incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
        budget
            .with_memory(0.6, |budget| subsets::by_sat(self.instance, &self.entangled(), incumbent, budget));
    }
}

/// Tidies the plan, with work in proportion to that of the search.
fn polish(instance: &Instance, distances: &[u32], incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
    // The tidied plan has to be replayed, and that cannot be interrupted. Its time is left aside, not only its
    // nodes, since those of tidying can be slower than the search's.
    let (cells, left) = (plan_cells(incumbent), budget.nodes_left().unwrap_or(u64::MAX));
    let affordable = left.saturating_sub(2 * cells);
    let effort = ((budget.spent() as f64 * MOST_TIDYING.get()) as u64)
        .max(LEAST_TIDYING_NODES.get())
        .max(3 * cells)
        .min(affordable);
    let Some(plan) = incumbent.plan().filter(|_| effort > cells) else { return };
    let tidied = budget.portion(affordable as f64 / left as f64, |budget| {
        budget.capped(effort, |budget| tidy::within_makespan(instance, plan, distances, budget))
    });
    if let Some(plan) = tidied {
        incumbent.polish(plan);
    }
}
