//! Sharing the budget among the methods and the threads.
//!
//! Work goes in rounds, each twice as long as the last. Threads share one negotiation of a large crowd. For a
//! small one each has its own, with its own luck and patience, and they pool their plans between rounds.

use gridwright_base::{Budget, Incumbent};

use super::direct::DirectPlans;
use super::horizon::HorizonControl;
use super::negotiation::Context;
use super::params::*;
use super::squeeze::Squeeze;
use super::{Aim, joint, lacam, scale, subsets};
use crate::graph::{Bridges, DistanceTables};
use crate::{Puzzle, bound};

/// Searches until `aim` is met or the budget ends. Returns `false` if memory ended it instead.
pub(super) fn search<'a>(
    aim: Aim,
    context: &'a Context<'a>,
    bridges: &'a Bridges,
    tables: &mut DistanceTables,
    direct: &mut DirectPlans,
    incumbent: &mut Incumbent<Puzzle>,
    budget: &mut Budget,
) -> bool {
    let mut controls: Vec<HorizonControl> =
        (0..budget.threads()).map(|thread| HorizonControl::new(context, thread)).collect();
    let mut squeeze = Squeeze::new(context);
    let mut effort = FIRST_ROUND_EFFORT * scale(incumbent);
    if aim.is_open(incumbent, budget) {
        budget.capped(effort / 4, |budget| {
            bound::by_bottlenecks(context.instance, bridges, BOTTLENECKS_PER_ROUND, incumbent, budget)
        });
    }
    for round in 1.. {
        if !aim.is_open(incumbent, budget) {
            break;
        }
        let threads = affordable_threads(context, effort, incumbent, budget);
        if threads == 0 {
            return false;
        }
        let negotiate = |thread: usize,
                         control: &mut HorizonControl,
                         incumbent: &mut Incumbent<Puzzle>,
                         budget: &mut Budget| {
            // The others have more negotiating to do, in the time that the first spends on proofs.
            budget.capped(if thread == 0 { effort } else { effort + effort / 8 }, |budget| {
                control.run(aim, incumbent, budget)
            });
            if thread == 0 && !aim.is_met(incumbent) {
                prove(context, bridges, control, round, effort, incumbent, budget);
            }
        };
        if scale(incumbent) >= LEAST_SHARED_CELLS {
            negotiate(0, &mut controls[0], incumbent, budget);
        } else {
            incumbent.race(
                budget,
                controls[..threads].iter_mut().enumerate(),
                |(thread, control), incumbent, budget| negotiate(thread, control, incumbent, budget),
            );
        }
        if incumbent.plan().is_none() && aim.is_open(incumbent, budget) {
            budget.capped(effort / 2, |budget| lacam::seek(context.instance, tables, incumbent, budget));
        }
        if aim.is_open(incumbent, budget) {
            direct.run(
                (effort as f64 * direct.share(incumbent)) as u64,
                aim == Aim::AnyPlan,
                incumbent,
                budget,
            );
        }
        if squeeze.is_wanted(incumbent) && controls[0].is_swamped() && aim.is_open(incumbent, budget) {
            budget.capped(effort, |budget| squeeze.run(incumbent, budget));
        }
        effort = effort.saturating_mul(2).min(u64::MAX / 16);
    }
    true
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

/// Seeks a higher bound, after a round of negotiation that took `effort`.
fn prove(
    context: &Context,
    bridges: &Bridges,
    control: &HorizonControl,
    round: usize,
    effort: u64,
    incumbent: &mut Incumbent<Puzzle>,
    budget: &mut Budget,
) {
    let (instance, agents) = (context.instance, context.instance.agent_count());
    let mut stage = |effort: u64, method: &dyn Fn(&mut Incumbent<Puzzle>, &mut Budget)| {
        if !incumbent.is_settled() && !budget.is_exhausted() {
            budget.capped(effort, |budget| method(incumbent, budget));
        }
    };
    stage(effort / 16, &|incumbent, budget| {
        bound::by_bottlenecks(instance, bridges, round * BOTTLENECKS_PER_ROUND, incumbent, budget)
    });
    let (culprits, effort) = (control.culprits(), if agents <= SMALL_CROWD { effort } else { effort / 32 });
    if agents <= joint::capacity(instance) {
        let everybody = Vec::from_iter(0..agents);
        let effort = if joint::is_exhaustible(instance) { effort * 8 } else { effort / 2 };
        stage(effort, &|incumbent, budget| subsets::search_jointly(instance, &everybody, incumbent, budget));
    }
    stage(effort / 2, &|incumbent, budget| subsets::by_joint_search(instance, &culprits, incumbent, budget));
    stage(effort * 2, &|incumbent, budget| subsets::by_sat(instance, &culprits, incumbent, budget));
}
