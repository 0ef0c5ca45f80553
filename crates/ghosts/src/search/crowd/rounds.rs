//! Sharing the budget among the methods and the threads.
//!
//! Work goes in rounds, each twice as long as the last. Every thread negotiates by itself, with its own luck
//! and patience, and they pool their plans between rounds. The first thread also seeks the bounds.

use gridwright_base::{Budget, Incumbent};

use super::descent::Descent;
use super::repair::Ground;
use super::{Aim, joint, lacam, scale, subsets};
use crate::graph::{Bridges, Compasses};
use crate::{Puzzle, bound};

/// The first round's work, in units of [`scale`].
const FIRST_EFFORT: u64 = 16;

/// A round of less work than this is over before a thread has started.
const LEAST_PARALLEL_EFFORT: u64 = 100_000;

/// How many more bottlenecks each round examines.
const BREADTH: usize = 8;

/// Up to this many agents, it is usually a few of them that hold up the rest.
const SMALL_CROWD: usize = 32;

/// Searches until the puzzle is settled or the budget ends. Returns `false` if memory ended it instead.
pub(super) fn search<'a>(
    aim: Aim,
    ground: &'a Ground<'a>,
    bridges: &'a Bridges,
    compasses: &mut Compasses,
    incumbent: &mut Incumbent<Puzzle>,
    budget: &mut Budget,
) -> bool {
    let mut descents: Vec<Descent> =
        (0..budget.threads()).map(|thread| Descent::new(ground, thread)).collect();
    let mut effort = FIRST_EFFORT * scale(incumbent);
    let is_open =
        |incumbent: &Incumbent<Puzzle>, budget: &mut Budget| !aim.is_met(incumbent) && !budget.is_exhausted();
    if is_open(incumbent, budget) {
        budget.capped(effort / 4, |budget| {
            bound::by_bottlenecks(ground.instance, bridges, BREADTH, incumbent, budget)
        });
    }
    for round in 1.. {
        if !is_open(incumbent, budget) {
            break;
        }
        let threads = affordable_threads(ground, effort, incumbent, budget);
        if threads == 0 {
            if incumbent.plan().is_none() {
                lacam::seek(ground.instance, compasses, incumbent, budget);
            }
            return !is_open(incumbent, budget);
        }
        incumbent.race(
            budget,
            descents[..threads].iter_mut().enumerate(),
            |(thread, descent), incumbent, budget| {
                // The others have more negotiating to do, in the time that the first spends on proofs.
                budget.capped(if thread == 0 { effort } else { effort + effort / 8 }, |budget| {
                    descent.run(aim, incumbent, budget)
                });
                if thread == 0 && !aim.is_met(incumbent) {
                    prove(ground, bridges, descent, round, effort, incumbent, budget);
                }
            },
        );
        if incumbent.plan().is_none() {
            budget.capped(effort / 2, |budget| lacam::seek(ground.instance, compasses, incumbent, budget));
        }
        effort = effort.saturating_mul(2).min(u64::MAX / 16);
    }
    true
}

/// How many threads to use for a round; none if not even one negotiation fits in memory.
fn affordable_threads(ground: &Ground, effort: u64, incumbent: &Incumbent<Puzzle>, budget: &Budget) -> usize {
    let most = if effort < LEAST_PARALLEL_EFFORT { 1 } else { budget.threads() };
    // A negotiation that outgrows its share has to start again, so a second thread needs room to spare.
    let share = |threads: usize| budget.memory() / if threads > 1 { 3 * threads as u64 } else { 1 };
    (1..=most).rfind(|&threads| ground.has_room(incumbent.bound() as usize, share(threads))).unwrap_or(0)
}

/// Seeks a higher bound, after a round of negotiation that took `effort`.
fn prove(
    ground: &Ground,
    bridges: &Bridges,
    descent: &Descent,
    round: usize,
    effort: u64,
    incumbent: &mut Incumbent<Puzzle>,
    budget: &mut Budget,
) {
    let (instance, agents) = (ground.instance, ground.instance.agent_count());
    let mut stage = |effort: u64, method: &dyn Fn(&mut Incumbent<Puzzle>, &mut Budget)| {
        if !incumbent.is_settled() && !budget.is_exhausted() {
            budget.capped(effort, |budget| method(incumbent, budget));
        }
    };
    stage(effort / 16, &|incumbent, budget| {
        bound::by_bottlenecks(instance, bridges, round * BREADTH, incumbent, budget)
    });
    let (culprits, effort) = (descent.culprits(), if agents <= SMALL_CROWD { effort } else { effort / 32 });
    if agents <= joint::capacity(instance) {
        let everybody = Vec::from_iter(0..agents);
        let effort = if joint::is_exhaustible(instance) { effort * 8 } else { effort / 2 };
        stage(effort, &|incumbent, budget| subsets::search_jointly(instance, &everybody, incumbent, budget));
    }
    stage(effort / 2, &|incumbent, budget| subsets::by_joint_search(instance, &culprits, incumbent, budget));
    stage(effort * 2, &|incumbent, budget| subsets::by_sat(instance, &culprits, incumbent, budget));
}
