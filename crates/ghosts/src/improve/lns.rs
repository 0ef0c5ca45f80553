//! Large neighbourhood search (Li and others, IJCAI 2021): improving a legal plan by steps that keep it legal.
//!
//! This gains little on a negotiated plan, and is all there is for a crowd too tight to be negotiated.

use gridwright_base::{Budget, Random};

use super::best::Best;
use crate::params::annealing::DETOUR;
use crate::params::lns::BLOCKERS;
use crate::routing::congestion::{Congestion, Rates};
use crate::routing::reservations::Reservations;
use crate::routing::space::{Path, Space};
use crate::routing::sweep::{Query, Router, saturated};

/// The units into which a step of delay is divided, at the most.
const STEP: u16 = 64;

pub(crate) struct Lns<'s, 'a> {
    pub(super) space: &'a Space,
    /// Tidying has a thread for each. The search uses the first.
    pub(super) routers: &'s mut [Router<'a>],
    pub(super) best: &'s mut Best<'a>,
    pub(super) congestion: Congestion,
    pub(super) random: Random,
}

impl<'s, 'a> Lns<'s, 'a> {
    /// `None` if the budget ends, or its memory does.
    pub fn new(
        space: &'a Space,
        routers: &'s mut [Router<'a>],
        best: &'s mut Best<'a>,
        budget: &mut Budget,
    ) -> Option<Self> {
        let congestion = Congestion::new(space, Reservations::of(space, best.paths(), budget)?);
        Some(Self { space, routers, congestion, best, random: budget.random() })
    }

    fn delay(&mut self, agent: usize) -> usize {
        self.best.paths()[agent].len() - 1 - self.routers[0].distance(agent)
    }

    /// The cheapest path at `rates` for an agent that is withdrawn, if it costs less than `limit` steps.
    fn route(&mut self, agent: usize, rates: Rates, step: u16, limit: u32) -> Option<Path> {
        self.congestion.rates = rates;
        self.routers[0].price_goal(&self.congestion, agent);
        let query = Query { detour: DETOUR.get(), ..Query::exact(agent, step, saturated(limit)) };
        let mut path = Path::new();
        self.routers[0].route(&self.congestion, query, &mut path, &mut self.random).then_some(path)
    }

    fn spend(&mut self, agent: usize, budget: &mut Budget) -> bool {
        budget.can_hold(self.congestion.bytes())
            && budget.spend(1 + self.best.paths()[agent].len() as u64 / 4 + self.routers[0].take_work())
    }

    /// Until the budget ends, replans a late agent with those in its way, one after another, and keeps what is no
    /// worse.
    pub fn search(&mut self, budget: &mut Budget) {
        while !self.best.is_good_enough() {
            let agent = self.random.below(self.best.paths().len());
            if self.delay(agent) > 0 {
                let group = self.group_of(agent);
                self.replan(&group, budget);
            }
            if !budget.spend(1 + self.routers[0].take_work()) {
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
        self.congestion.reservations.withdraw(&old);
        let quicker = self.route(agent, Rates::of_conflict(conflict), step, delay * u32::from(step));
        self.congestion.reservations.enter(&old);
        let Some(quicker) = quicker else { return Vec::new() };
        let mut group = Vec::new();
        self.best.visits().for_each_conflict(agent, &quicker, |other, _| group.push(other));
        group.sort_unstable();
        group.dedup();
        self.random.shuffle(&mut group);
        group.truncate(BLOCKERS.get());
        group.insert(0, agent);
        group
    }

    fn replan(&mut self, group: &[usize], budget: &mut Budget) {
        let mut spare: usize = group.iter().map(|&agent| self.delay(agent)).sum();
        group.iter().for_each(|&agent| self.congestion.reservations.withdraw(&self.best.paths()[agent]));
        let mut paths = Vec::new();
        for &agent in group {
            let path = self.route(agent, Rates::STRICT, 1, spare as u32 + 1);
            let Some(path) = path.filter(|_| self.spend(agent, budget)) else { break };
            spare -= path.len() - 1 - self.routers[0].distances.shortest(agent);
            self.congestion.reservations.enter(&path);
            paths.push(path);
        }
        if paths.len() == group.len() {
            group.iter().zip(&paths).for_each(|(&agent, path)| self.best.replace(agent, path));
        } else {
            paths.iter().for_each(|path| self.congestion.reservations.withdraw(path));
            group.iter().for_each(|&agent| self.congestion.reservations.enter(&self.best.paths()[agent]));
        }
    }
}
