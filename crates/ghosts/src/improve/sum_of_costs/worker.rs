//! One thread's part of a negotiation: a share of the agents, and a copy of everybody's traffic.

use gridwright_base::{Budget, Random};

use super::Terms;
use crate::params::sum_of_costs as params;
use crate::routing::reservations::{Fade, HISTORY_STEP, STEP, Traffic};
use crate::routing::simd::{WHOLE, dispatch};
use crate::routing::space::{Path, Space, Vertex};
use crate::routing::sweep::{Query, Router, saturated};

/// What a worker has done since it last told the others.
#[derive(Default)]
pub(super) struct News {
    pub turns: usize,
    /// The time and place of each conflict that an agent had when its turn came.
    pub conflicts: Vec<(usize, Vertex)>,
    /// The agents that have changed their paths, each with its old and its new one.
    pub changes: Vec<(usize, Path, Path)>,
}

pub(super) struct Worker<'a> {
    pub router: Router<'a>,
    pub traffic: Traffic,
    /// Its agents and their paths, in the order of their turns.
    agents: Vec<(usize, Path)>,
    next: usize,
    random: Random,
}

impl<'a> Worker<'a> {
    pub fn new(
        space: &Space,
        router: Router<'a>,
        paths: &[Path],
        own: impl Iterator<Item = usize>,
        random: Random,
    ) -> Self {
        let agents = own.map(|agent| (agent, paths[agent].clone())).collect();
        Self { router, traffic: Traffic::of(space, paths), agents, next: 0, random }
    }

    /// Takes in what the other workers have done.
    pub fn hear(&mut self, own: usize, everybody: &[News], rise: u16) {
        for (_, news) in everybody.iter().enumerate().filter(|&(thread, _)| thread != own) {
            self.raise_history(&news.conflicts, rise);
            for (_, old, new) in &news.changes {
                self.traffic.withdraw(old);
                self.traffic.enter(new);
            }
        }
    }

    /// A conflict that is priced at its own time alone just moves to the next.
    fn raise_history(&mut self, conflicts: &[(usize, Vertex)], rise: u16) {
        let beside = (f64::from(rise) * params::RISE_BESIDE) as u16;
        let on_goal =
            (f64::from(rise) * params::GOAL_RISE * f64::from(STEP) / f64::from(HISTORY_STEP)) as u16;
        for &(time, vertex) in conflicts {
            self.traffic.raise_goal_history(time, vertex, on_goal);
            for (time, amount) in [(time - 1, beside), (time, rise), (time + 1, beside)] {
                self.traffic.raise_history(time, vertex, amount);
            }
        }
    }

    pub fn fade(&mut self, rate: f64, budget: &mut Budget) {
        let share = |share: f64| (share * rate * f64::from(WHOLE)) as u16;
        let [vacant, occupied, goal] =
            [params::VACANT_FADE, params::OCCUPIED_FADE, params::GOAL_FADE].map(share);
        let rows =
            dispatch(self.router.vectors(), Fade { traffic: &mut self.traffic, vacant, occupied, goal });
        budget.spend(rows as u64 / 8);
    }

    /// Gives its agents a turn each, or as many as the budget allows.
    pub fn take_turns(&mut self, terms: Terms, budget: &mut Budget) -> News {
        let mut news = News::default();
        self.traffic.rates = terms.rates;
        while news.turns < self.agents.len() {
            if self.next == 0 {
                self.random.shuffle(&mut self.agents);
            }
            let (agent, mut path) = std::mem::take(&mut self.agents[self.next]);
            let known = news.conflicts.len();
            self.traffic.for_each_conflict(&path, |time, vertex| news.conflicts.push((time, vertex)));
            self.raise_history(&news.conflicts[known..], terms.rise);
            let mut work = path.len() as u64 / 8;
            if news.conflicts.len() > known || self.random.chance(terms.idle_share) {
                work *= 3;
                if let Some(old) = self.reroute(agent, &mut path, news.conflicts.len() - known) {
                    news.changes.push((agent, old, path.clone()));
                }
            }
            self.agents[self.next] = (agent, path);
            self.next = (self.next + 1) % self.agents.len();
            news.turns += 1;
            if !budget.spend(1 + work + self.router.take_work()) {
                break;
            }
        }
        news
    }

    /// Returns the old path, if there is a new one.
    fn reroute(&mut self, agent: usize, path: &mut Path, conflicts: usize) -> Option<Path> {
        self.traffic.withdraw(path);
        self.router.price_goal(&self.traffic, agent);
        let limit = saturated(self.router.path_cost(&self.traffic, agent, STEP, path))
            .saturating_add(self.random.chance(params::TIE_CHANCE).into());
        // A sweep visits all that is below its limit, so where conflicts are dear a modest one is tried first.
        let penalties = saturated(conflicts as u32 * u32::from(self.traffic.rates.conflict));
        let modest = limit.saturating_sub(penalties).saturating_add(params::MODEST_DELAY * STEP);
        let mut other = Path::new();
        let is_new = (modest < limit).then_some(modest).into_iter().chain([limit]).any(|limit| {
            let query = Query { detour: params::DETOUR, ..Query::exact(agent, STEP, limit) };
            self.router.route(&self.traffic, query, &mut other, &mut self.random)
        });
        let old = is_new.then(|| std::mem::replace(path, other));
        self.traffic.enter(path);
        old
    }
}
