//! Taking the needless steps out of a legal plan.
//!
//! One agent after another takes the path that settles on its goal soonest, and of those the one with the fewest
//! moves, while the others keep theirs. So the plan stays legal, nobody arrives later, and whoever must lose time
//! waits and does not wander.

use std::cmp::Reverse;

use gridwright_base::simd::WHOLE;
use gridwright_base::{Budget, Vectors};

use super::lns::Lns;
use super::recombination::Best;
use crate::Plan;
use crate::graph::Instance;
use crate::params::tidy::*;
use crate::routing::congestion::Rates;
use crate::routing::space::{MAX_HORIZON, Path, Space};
use crate::routing::sweep::{Query, Router, saturated};

/// A plan whose reservations would take more than this is not tidied: little would be done in the time.
const MAX_BYTES: u64 = 1 << 29;

/// About what a step takes in the reservations, if its agent is alone in its tile.
const BYTES_PER_LONE_STEP: u64 = 128;

/// Tidies a legal plan. That of a few agents also gets a short neighbourhood search, which keeps to its makespan.
/// The agents' `distances` only guide the tidying of a crowd, and may be left out.
pub(crate) fn within_makespan(
    instance: &Instance,
    plan: &Plan,
    distances: &[u32],
    budget: &mut Budget,
) -> Option<Plan> {
    let dense = 2 * (instance.graph.open_count() * plan.makespan()) as u64;
    let is_small = dense.min(BYTES_PER_LONE_STEP * plan.sum_of_costs()) <= MAX_BYTES
        && plan.makespan() < MAX_HORIZON / 2;
    if !(is_small
        && budget.can_hold(8 * Space::bytes(instance))
        && budget.spend(instance.graph.open_count() as u64 / 4))
    {
        return None;
    }
    let space = &Space::new(instance, plan.makespan());
    let mut router = Router::new(space, Vectors::detect(), budget.memory() / 4);
    let mut best = Best::new(space, space.paths(plan));
    let effort = LNS_EFFORT.get() * (best.sum() as u64 + 10);
    budget.with_memory(0.4, |budget| {
        let mut lns = Lns::new(space, &mut router, &mut best, budget)?;
        if lns.is_crowd() {
            lns.price_trespasses(distances, budget);
        } else {
            lns.tidy(budget);
            budget.capped(effort, |budget| lns.search(budget));
        }
        lns.tidy(budget);
        Some(())
    })?;
    Some(space.plan(best.paths()))
}

impl<'a> Lns<'_, 'a> {
    /// The agents of a crowd keep near their old paths, and its passes end once they gain little.
    fn is_crowd(&self) -> bool {
        self.best.paths().len() > FEW_AGENTS.get()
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
        let mut agents = Vec::from_iter(0..self.best.paths().len());
        agents.sort_by_cached_key(|&agent| {
            let path = &self.best.paths()[agent];
            Reverse(
                moves(path)
                    - self.space.cell(path[0]).distance(self.space.cell(path[path.len() - 1])) as usize,
            )
        });
        loop {
            let (before, mut has_changed) = (self.best.sum(), false);
            for &agent in &agents {
                has_changed |= self.tidy_path(agent);
                if !self.spend(agent, budget) {
                    return;
                }
            }
            if !has_changed
                || self.is_crowd() && (before - self.best.sum()) as f64 <= LEAST_GAIN.get() * before as f64
            {
                return;
            }
        }
    }

    fn tidy_path(&mut self, agent: usize) -> bool {
        let (old, mut new, is_crowd) = (self.best.paths()[agent].clone(), Path::new(), self.is_crowd());
        self.congestion.rates = Rates { movement: 1, history: WHOLE / 2, ..Rates::STRICT };
        self.congestion.reservations.withdraw(&old);
        let mut route = |router: &mut Router<'a>, window: usize| {
            router.price_goal(&self.congestion, agent);
            // The dearest step that fits a cost outweighs all that moves can save.
            let most_delay = old.len() - 1 - router.distance(agent);
            let step = (usize::from(WHOLE) / (most_delay + 1)) as u16;
            let limit = saturated(router.path_cost(&self.congestion, agent, step, &old));
            let query = Query { most_delay, window, detour: most_delay, ..Query::exact(agent, step, limit) };
            usize::from(limit) > old.len() - 1 - most_delay
                && router.route(&self.congestion, query, &mut new, &mut self.random)
        };
        let is_better = if is_crowd {
            self.router.near(agent, &old, RADIUS.get(), false, |router| route(router, WINDOW.get()))
        } else {
            route(self.router, MAX_HORIZON)
        };
        self.congestion.reservations.enter(if is_better { &new } else { &old });
        if is_better {
            self.best.replace(agent, &new);
        }
        is_better
    }
}

fn moves(path: &Path) -> usize {
    path.windows(2).filter(|step| step[0] != step[1]).count()
}
