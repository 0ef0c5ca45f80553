//! Improving a legal plan by steps that keep it legal.
//!
//! This gains a few percent on a negotiated plan, and is all there is for a crowd too tight to be negotiated.

use gridwright_base::{Budget, Random};

use super::recombination::Best;
use crate::params::sum_of_costs as params;
use crate::routing::reservations::{Rates, STEP, Traffic};
use crate::routing::space::{Path, Space};
use crate::routing::sweep::{Query, Router, saturated};

pub(crate) struct Neighbourhoods<'s, 'a> {
    router: &'s mut Router<'a>,
    best: &'s mut Best<'a>,
    traffic: Traffic,
    random: Random,
}

impl<'s, 'a> Neighbourhoods<'s, 'a> {
    pub fn new(
        space: &Space,
        router: &'s mut Router<'a>,
        best: &'s mut Best<'a>,
        budget: &mut Budget,
    ) -> Self {
        budget.spend(best.sum() as u64 / 4);
        Self { router, traffic: Traffic::of(space, best.paths()), best, random: budget.random() }
    }

    fn delay(&mut self, agent: usize) -> usize {
        self.router.select(agent, 0);
        self.best.paths()[agent].len() - 1 - self.router.distances.shortest(agent)
    }

    /// The cheapest path at `rates` for an agent that is withdrawn, if it costs less than `limit` steps.
    fn route(&mut self, agent: usize, rates: Rates, step: u16, limit: u32) -> Option<Path> {
        self.traffic.rates = rates;
        self.router.price_goal(&self.traffic, agent);
        let query = Query { detour: params::DETOUR, ..Query::exact(agent, step, saturated(limit)) };
        let mut path = Path::new();
        self.router.route(&self.traffic, query, &mut path, &mut self.random).then_some(path)
    }

    fn spend(&mut self, agent: usize, budget: &mut Budget) -> bool {
        budget.spend(1 + self.best.paths()[agent].len() as u64 / 4 + self.router.take_work())
    }

    /// Gives each agent the soonest arrival that the others leave it, and then the fewest moves, until none gains.
    pub fn tidy(&mut self, budget: &mut Budget) {
        let (agents, mut unchanged) = (self.best.paths().len(), 0);
        for agent in (0..agents).cycle() {
            unchanged = if self.tidy_path(agent) { 1 } else { unchanged + 1 };
            if !self.spend(agent, budget) || unchanged == agents {
                return;
            }
        }
    }

    fn tidy_path(&mut self, agent: usize) -> bool {
        let (delay, old) = (self.delay(agent) as u32, self.best.paths()[agent].clone());
        if delay == 0 {
            return false;
        }
        // A path moves at most once more for each step of delay, so such a step outweighs all that moves can save.
        let step = saturated(delay + 1).min(saturated(u32::from(u16::MAX / 2) / delay).max(1));
        let moves = old.windows(2).filter(|step| step[0] != step[1]).count() as u32;
        self.traffic.withdraw(&old);
        let new =
            self.route(agent, Rates { movement: 1, ..Rates::STRICT }, step, delay * u32::from(step) + moves);
        let new = new.filter(|new| new.len() <= old.len());
        self.traffic.enter(new.as_ref().unwrap_or(&old));
        new.inspect(|new| self.best.replace(agent, new)).is_some()
    }

    /// Until the budget ends, replans a late agent with those in its way, one after another, and keeps what is no
    /// worse. This is the large neighbourhood search of Li and others (IJCAI 2021).
    pub fn search(&mut self, budget: &mut Budget) {
        while !self.best.is_good_enough() {
            let agent = self.random.below(self.best.paths().len());
            if self.delay(agent) > 0 {
                let group = self.group_of(agent);
                self.replan(&group, budget);
            }
            if !budget.spend(1 + self.router.take_work()) {
                return;
            }
        }
    }

    /// `agent`, and some whom it would meet on a quicker path.
    fn group_of(&mut self, agent: usize) -> Vec<usize> {
        let (delay, old) = (self.delay(agent) as u32, self.best.paths()[agent].clone());
        let step = saturated(u32::from(u16::MAX / 2) / delay).clamp(1, STEP);
        let conflict = saturated(
            1 + (f64::from(u32::from(step) * delay) * self.random.fraction() * self.random.fraction()) as u32,
        );
        self.traffic.withdraw(&old);
        let quicker = self.route(
            agent,
            Rates { conflict, parked: conflict, ..Rates::STRICT },
            step,
            delay * u32::from(step),
        );
        self.traffic.enter(&old);
        let Some(quicker) = quicker else { return Vec::new() };
        let mut group = Vec::new();
        self.best.visits().for_each_conflict(agent, &quicker, |other, _| group.push(other));
        group.sort_unstable();
        group.dedup();
        self.random.shuffle(&mut group);
        group.truncate(params::BLOCKERS);
        group.insert(0, agent);
        group
    }

    fn replan(&mut self, group: &[usize], budget: &mut Budget) {
        let mut spare: usize = group.iter().map(|&agent| self.delay(agent)).sum();
        group.iter().for_each(|&agent| self.traffic.withdraw(&self.best.paths()[agent]));
        let mut paths = Vec::new();
        for &agent in group {
            let path = self.route(agent, Rates::STRICT, 1, spare as u32 + 1);
            let Some(path) = path.filter(|_| self.spend(agent, budget)) else { break };
            spare -= path.len() - 1 - self.router.distances.shortest(agent);
            self.traffic.enter(&path);
            paths.push(path);
        }
        if paths.len() == group.len() {
            group.iter().zip(&paths).for_each(|(&agent, path)| self.best.replace(agent, path));
        } else {
            paths.iter().for_each(|path| self.traffic.withdraw(path));
            group.iter().for_each(|&agent| self.traffic.enter(&self.best.paths()[agent]));
        }
    }
}
