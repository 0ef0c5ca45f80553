//! Taking the needless steps out of a legal plan.
//!
//! One agent after another takes the path that settles on its goal soonest, and of those the one with the fewest
//! moves, while the others keep theirs. So the plan stays legal, nobody arrives later, and whoever must lose time
//! waits and does not wander.

use std::cmp::Reverse;

use gridwright_base::simd::WHOLE;
use gridwright_base::{Budget, Random, Vectors};

use super::best::Best;
use super::lns::Lns;
use crate::Plan;
use crate::graph::Instance;
use crate::params::tidy::*;
use crate::routing::congestion::{Congestion, Rates};
use crate::routing::space::{MAX_HORIZON, Path, Space};
use crate::routing::sweep::{Query, Router, saturated};

/// A plan whose reservations would take more than this is not tidied: little would be done in the time.
const MAX_BYTES: u64 = 1 << 30;

/// Where those of all cells and times would, the plan is still tidied if its sum of costs is at most this.
const MAX_SPARSE_SUM: u64 = 1 << 20;

/// Tidies a legal plan. That of a few agents also gets a short neighbourhood search, which keeps to its makespan.
/// The agents' `distances` only guide the tidying of a crowd, and may be left out.
pub(crate) fn within_makespan(
    instance: &Instance,
    plan: &Plan,
    distances: &[u32],
    budget: &mut Budget,
) -> Option<Plan> {
    let dense = 2 * (instance.graph.open_count() * plan.makespan()) as u64;
    let is_small =
        (dense <= MAX_BYTES || plan.sum_of_costs() <= MAX_SPARSE_SUM) && plan.makespan() < MAX_HORIZON / 2;
    if !(is_small
        && budget.can_hold(8 * Space::bytes(instance))
        && budget.spend(instance.graph.open_count() as u64 / 4))
    {
        return None;
    }
    let space = &Space::new(instance, plan.makespan());
    let threads = threads_for(plan.paths.len(), budget.threads());
    let mut routers =
        vec![Router::new(space, Vectors::detect(), budget.memory() / 4 / threads as u64); threads];
    let mut best = Best::new(space, space.paths(plan));
    let effort = LNS_EFFORT.get() * (best.sum() as u64 + 10);
    budget.with_memory(0.4, |budget| {
        let mut lns = Lns::new(space, &mut routers, &mut best, budget)?;
        if lns.is_crowd() {
            lns.price_trespasses(distances, budget);
        } else {
            lns.tidy(budget);
            budget.capped(effort, |budget| lns.search(budget));
        }
        let stint = budget.nodes_left().map_or(u64::MAX, |left| (STINT_SHARE.get() * left as f64) as u64);
        lns.tidy_in_stints(stint, budget);
        Some(())
    })?;
    Some(space.plan(best.paths()))
}

impl<'a> Lns<'_, 'a> {
    /// The agents of a crowd keep near their old paths, and are tidied only while that gains much.
    fn is_crowd(&self) -> bool {
        self.best.paths().len() > FEW_AGENTS.get()
    }

    fn has_gained_little(&self, sum_before: i64) -> bool {
        self.is_crowd() && (sum_before - self.best.sum()) as f64 <= LEAST_GAIN.get() * sum_before as f64
    }

    /// Makes it cost a few moves to cross a goal whose owner could be home already, since that is what keeps most
    /// agents from settling.
    fn price_trespasses(&mut self, distances: &[u32], budget: &mut Budget) {
        for (path, &distance) in self.best.paths().iter().zip(distances) {
            budget.spend(path.len() as u64 / 8);
            for time in distance as usize..path.len() - 1 {
                self.congestion.raise_history(time, path[path.len() - 1], 2 * TRESPASS.get());
            }
        }
    }

    /// Goes over all agents, those with the longest detours first, until they gain no more.
    pub fn tidy(&mut self, budget: &mut Budget) {
        self.tidy_in_stints(u64::MAX, budget);
    }

    /// A crowd stops as soon as a `stint` of so many nodes has gained little.
    fn tidy_in_stints(&mut self, stint: u64, budget: &mut Budget) {
        let mut agents = Vec::from_iter(0..self.best.paths().len());
        agents.sort_by_cached_key(|&agent| {
            let path = &self.best.paths()[agent];
            Reverse(
                moves(path)
                    - self.space.cell(path[0]).distance(self.space.cell(path[path.len() - 1])) as usize,
            )
        });
        self.congestion.rates = Rates { movement: 1, history: WHOLE / 2, ..Rates::STRICT };
        let threads = threads_for(agents.len(), self.routers.len());
        let threads = threads.min((budget.memory() / self.congestion.bytes()).max(1) as usize);
        let (mut copies, mut changes) =
            (Vec::from_iter((1..threads).map(|_| self.congestion.clone())), Vec::new());
        let (mut stint_began, mut sum_then) = (budget.spent(), self.best.sum());
        loop {
            let (before, mut has_changed) = (self.best.sum(), false);
            for batch in agents.chunks(if threads > 1 { BATCH_PER_THREAD.get() * threads } else { 1 }) {
                changes = self.tidy_batch(batch, &mut copies, &changes, budget);
                has_changed |= !changes.is_empty();
                if !(budget.can_hold(self.congestion.bytes()) && budget.spend(1)) {
                    return;
                }
                if budget.spent() - stint_began > stint {
                    if self.has_gained_little(sum_then) {
                        return;
                    }
                    (stint_began, sum_then) = (budget.spent(), self.best.sum());
                }
            }
            if !has_changed || self.has_gained_little(before) {
                return;
            }
        }
    }

    /// Shares `batch` between this thread and one for each of `copies`, which lack the `earlier` changes. Threads do
    /// not see one another's new paths, so one that meets another is dropped. Returns each old path and its new one.
    fn tidy_batch(
        &mut self,
        batch: &[usize],
        copies: &mut [Congestion],
        earlier: &[[Path; 2]],
        budget: &mut Budget,
    ) -> Vec<[Path; 2]> {
        let (is_crowd, paths, shares) = (self.is_crowd(), self.best.paths(), 1 + copies.len());
        let tables = copies.iter_mut().map(|copy| (copy, earlier)).chain([(&mut self.congestion, &[][..])]);
        let jobs = tables.zip(&mut *self.routers).enumerate();
        let found = budget.parallel(jobs, |(share, ((congestion, changes), router)), budget| {
            changes.iter().for_each(|[old, new]| congestion.reservations.replace(old, new));
            let mut random = budget.random();
            let tidied = |&agent: &usize| {
                let old = &paths[agent];
                congestion.reservations.withdraw(old);
                let mut route = |router: &mut Router, window| {
                    tidier_path(router, congestion, agent, old, window, &mut random)
                };
                let new = if is_crowd {
                    router.near(agent, old, RADIUS.get(), false, |router| route(router, WINDOW.get()))
                } else {
                    route(router, MAX_HORIZON)
                };
                congestion.reservations.enter(old);
                budget.spend(old.len() as u64 / 4 + router.take_work());
                Some((agent, new?))
            };
            Vec::from_iter(batch.iter().skip(share).step_by(shares).filter_map(tidied))
        });
        let (reservations, mut changes) = (&mut self.congestion.reservations, Vec::new());
        for (agent, new) in found.into_iter().flatten() {
            let old = self.best.paths()[agent].clone();
            reservations.replace(&old, &new);
            if reservations.conflicts(&new) == 0 {
                self.best.replace(agent, &new);
                changes.push([old, new]);
            } else {
                reservations.replace(&new, &old);
            }
        }
        changes
    }
}

fn tidier_path(
    router: &mut Router,
    congestion: &Congestion,
    agent: usize,
    old: &Path,
    window: usize,
    random: &mut Random,
) -> Option<Path> {
    router.price_goal(congestion, agent);
    // The dearest step that fits a cost outweighs all that moves can save.
    let most_delay = old.len() - 1 - router.distance(agent);
    let step = (usize::from(WHOLE) / (most_delay + 1)) as u16;
    let limit = saturated(router.path_cost(congestion, agent, step, old));
    let query = Query { most_delay, window, detour: most_delay, ..Query::exact(agent, step, limit) };
    let mut new = Path::new();
    (usize::from(limit) > old.len() - 1 - most_delay && router.route(congestion, query, &mut new, random))
        .then_some(new)
}

fn threads_for(agents: usize, most: usize) -> usize {
    (agents / AGENTS_PER_THREAD.get()).clamp(1, most)
}

fn moves(path: &Path) -> usize {
    path.windows(2).filter(|step| step[0] != step[1]).count()
}
