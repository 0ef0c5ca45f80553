//! The order of the stages, and their shares of the budget and the threads.
//!
//! After the first plan, work goes in rounds, each twice as long as the last, and every stage goes on from where
//! it stopped. Threads share one negotiation of a large crowd. For a small one each has its own, with its own
//! luck and patience, and they pool their plans between rounds.

use gridwright_base::{Budget, Incumbent, ProofKind};

use crate::exact;
use crate::graph::{Bridges, DistanceTables, Instance};
use crate::improve::makespan::descent::Squeeze;
use crate::improve::makespan::horizon::HorizonControl;
use crate::improve::makespan::{self, Context};
use crate::initial::direct::{CONSTRUCTION, DirectPlans};
use crate::initial::lacam;
use crate::initial::push_and_rotate;
use crate::params::makespan::*;
use crate::portfolio::progress::{Aim, offer, plan_cells, scale};
use crate::{Puzzle, bound};

/// With a `share`, all that follows the first tries for a plan gets only so much of what they leave.
pub(super) fn search(aim: Aim, share: Option<f64>, incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
    let instance = &Instance::new(incumbent.puzzle());
    let Some(bridges) = &bridges_if_solvable(instance, incumbent, budget) else { return };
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
    let mut go_on = |budget: &mut Budget| improve(aim, instance, bridges, tables, direct, incumbent, budget);
    let had_room = match share {
        Some(share) => budget.portion(share, go_on),
        None => go_on(budget),
    };
    if !had_room {
        // The methods that need the least memory are left.
        if incumbent.plan().is_none() {
            direct.run(u64::MAX / 4, true, incumbent, budget);
        }
        if incumbent.plan().is_none() {
            lacam::seek(instance, tables, incumbent, budget);
        }
        if share.is_none() && !aim.is_met(incumbent) && !budget.is_exhausted() {
            budget.run_out_of_memory();
        }
    }
}

/// One construction, in an order that depends on the seed.
pub(crate) fn construct_only(incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
    let instance = &Instance::new(incumbent.puzzle());
    let Some(bridges) = &bridges_if_solvable(instance, incumbent, budget) else { return };
    let Some(tables) = survey(instance, incumbent, budget) else { return };
    let attempt = budget.random().below(2);
    if let Some(timeline) =
        push_and_rotate::plan(instance, &instance.starts, bridges, tables.lengths(), attempt, budget)
    {
        offer(instance, &timeline, CONSTRUCTION, incumbent, budget);
    }
}

/// `None` if the puzzle is refuted, or the budget ends.
fn bridges_if_solvable(
    instance: &Instance,
    incumbent: &mut Incumbent<Puzzle>,
    budget: &mut Budget,
) -> Option<Bridges> {
    if Bridges::bytes(&instance.graph) > budget.memory() / 2 {
        budget.run_out_of_memory();
        return None;
    }
    let bridges = Bridges::new(&instance.graph, budget)?;
    if let Some(proof) = bound::refute(instance, &bridges) {
        incumbent.refute(proof);
        return None;
    }
    Some(bridges)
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
    let mut rounds = Rounds::new(aim, context, bridges, tables, direct, incumbent, budget);
    if aim == Aim::AnyPlan {
        return rounds.run(incumbent, budget);
    }
    let mut tidied = None;
    // Tidying seldom needs all of its share, and what it leaves goes back to the search.
    loop {
        let had_room = budget.portion(1.0 - TIDYING_SHARE, |budget| rounds.run(incumbent, budget));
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
pub(super) fn survey<'a>(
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
        budget.capped(effort, |budget| makespan::tidy(context, context.instance.timeline(plan), budget))
    });
    if let Some(timeline) = timeline {
        incumbent.polish(context.instance.plan(&timeline));
    }
}

struct Rounds<'a, 'b, 'c> {
    aim: Aim,
    context: &'a Context<'a>,
    bridges: &'a Bridges,
    tables: &'a mut DistanceTables<'b>,
    direct: &'a mut DirectPlans<'c>,
    /// One for each thread.
    controls: Vec<HorizonControl<'a>>,
    squeeze: Squeeze<'a>,
    /// The number of the next round, and the work of its negotiation.
    number: usize,
    effort: u64,
}

impl<'a, 'b, 'c> Rounds<'a, 'b, 'c> {
    /// Also takes a first look at the bottlenecks, so that negotiation begins at a likely horizon.
    fn new(
        aim: Aim,
        context: &'a Context<'a>,
        bridges: &'a Bridges,
        tables: &'a mut DistanceTables<'b>,
        direct: &'a mut DirectPlans<'c>,
        incumbent: &mut Incumbent<Puzzle>,
        budget: &mut Budget,
    ) -> Self {
        let effort = FIRST_ROUND_EFFORT * scale(incumbent);
        if aim.is_open(incumbent, budget) {
            budget.capped(share_of(effort, FIRST_BOTTLENECK_SHARE), |budget| {
                bound::by_bottlenecks(context.instance, bridges, BOTTLENECKS_PER_ROUND, incumbent, budget)
            });
        }
        let controls = (0..budget.threads()).map(|thread| HorizonControl::new(context, thread)).collect();
        Self {
            aim,
            context,
            bridges,
            tables,
            direct,
            controls,
            squeeze: Squeeze::new(context),
            number: 1,
            effort,
        }
    }

    /// Goes on until the aim is met or the budget ends. Returns `false` if memory ended it instead.
    fn run(&mut self, incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) -> bool {
        while self.aim.is_open(incumbent, budget) {
            let threads = affordable_threads(self.context, self.effort, incumbent, budget);
            if threads == 0 {
                return false;
            }
            self.negotiate_and_prove(threads, incumbent, budget);
            self.plan_otherwise(incumbent, budget);
            if !budget.is_exhausted() {
                (self.number, self.effort) =
                    (self.number + 1, self.effort.saturating_mul(2).min(u64::MAX / 16));
            }
        }
        true
    }

    fn negotiate_and_prove(
        &mut self,
        threads: usize,
        incumbent: &mut Incumbent<Puzzle>,
        budget: &mut Budget,
    ) {
        let Self { aim, context, bridges, number, effort, .. } = *self;
        let turn = |(thread, control): (usize, &mut HorizonControl),
                    incumbent: &mut Incumbent<Puzzle>,
                    budget: &mut Budget| {
            // The others have more negotiating to do, in the time that the first spends on proofs.
            let extra =
                if thread == 0 { 0 } else { share_of(effort, BOTTLENECK_SHARE + 2.0 * CULPRIT_SHARE) };
            budget.capped(effort + extra, |budget| control.run(aim, incumbent, budget));
            if thread > 0 || !aim.is_open(incumbent, budget) || !control.has_finished_a_round() {
                return;
            }
            let instance = context.instance;
            budget.capped(share_of(effort, BOTTLENECK_SHARE), |budget| {
                bound::by_bottlenecks(instance, bridges, number * BOTTLENECKS_PER_ROUND, incumbent, budget)
            });
            exact::prove(
                instance,
                &control.culprits(),
                share_of(effort, exact_share(incumbent)),
                incumbent,
                budget,
            );
        };
        if scale(incumbent) >= LEAST_SHARED_CELLS {
            turn((0, &mut self.controls[0]), incumbent, budget);
        } else {
            incumbent.race(budget, self.controls[..threads].iter_mut().enumerate(), turn);
        }
    }

    /// The turns of the methods that do not start from the bound. They gain little, and wait while negotiation gains.
    fn plan_otherwise(&mut self, incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
        let Self { aim, context, effort, .. } = *self;
        if incumbent.plan().is_none() && aim.is_open(incumbent, budget) {
            budget.capped(share_of(effort, PLANLESS_LACAM_SHARE), |budget| {
                lacam::seek(context.instance, self.tables, incumbent, budget)
            });
        }
        if !self.direct.circulates() && incumbent.plan().is_some() && self.controls[0].is_progressing() {
            return;
        }
        if aim.is_open(incumbent, budget) {
            let effort = share_of(effort, self.direct.share(incumbent));
            self.direct.run(effort, aim == Aim::AnyPlan, incumbent, budget);
        }
        if self.squeeze.is_wanted(incumbent)
            && self.controls[0].is_swamped()
            && aim.is_open(incumbent, budget)
        {
            budget.capped(effort, |budget| self.squeeze.run(incumbent, budget));
        }
    }
}

fn exact_share(incumbent: &Incumbent<Puzzle>) -> f64 {
    if incumbent.puzzle().agents().len() <= SMALL_CROWD {
        1.0
    } else if incumbent.value() == Some(incumbent.bound() + 1) {
        LAST_STEP_CULPRIT_SHARE
    } else {
        CULPRIT_SHARE
    }
}

fn share_of(effort: u64, share: f64) -> u64 {
    (effort as f64 * share) as u64
}

/// How many negotiations to run side by side; none if not even one fits in memory.
fn affordable_threads(
    context: &Context,
    effort: u64,
    incumbent: &Incumbent<Puzzle>,
    budget: &Budget,
) -> usize {
    let is_one = effort < LEAST_PARALLEL_NODES || scale(incumbent) >= LEAST_SHARED_CELLS;
    let most = if is_one { 1 } else { budget.threads() };
    // A negotiation that outgrows its share has to start again, so a second thread needs room to spare.
    let share = |threads: usize| budget.memory() / if threads > 1 { 3 * threads as u64 } else { 1 };
    (1..=most).rfind(|&threads| context.has_room(incumbent.bound() as usize, share(threads))).unwrap_or(0)
}
