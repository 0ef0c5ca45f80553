//! One thread's part of an annealing: a share of the agents, and a copy of everybody's congestion.

use gridwright_base::simd::WHOLE;
use gridwright_base::{Budget, Random};

use super::schedule::Schedule;
use crate::improve::links::Links;
use crate::improve::power;
use crate::params::annealing::*;
use crate::routing::congestion::{Congestion, Rates};
use crate::routing::space::{Path, Vertex};
use crate::routing::sweep::{Query, Router, saturated};

/// A step of delay in the units of a cost, and in the finer ones of the history.
const STEP: u16 = 64;
const HISTORY_STEP: u16 = 512;

/// What holds for one round.
#[derive(Clone, Copy)]
pub(super) struct Terms {
    rates: Rates,
    /// What a conflict adds to the history.
    rise: f64,
    /// The chance that an agent without a conflict is rerouted.
    idle_share: f64,
    /// How fast the history fades, as a share of its first rate.
    fading: f64,
}

impl Terms {
    pub fn new(schedule: &Schedule, conflicts_per_agent: f64) -> Self {
        let penalty = schedule.penalty();
        let cost = |steps: f64| saturated((steps * f64::from(STEP)) as u32);
        let share =
            |weight: f64| (weight * f64::from(STEP) / f64::from(HISTORY_STEP) * f64::from(WHOLE)) as u16;
        let rates = Rates {
            parked: cost(penalty * TRESPASS_PENALTY.get()),
            head_on: cost(penalty * HEAD_ON_PENALTY.get()),
            history: share(HISTORY_WEIGHT.get()),
            history_per_conflict: share(CONFLICT_HISTORY_WEIGHT.get()),
            ..Rates::of_conflict(cost(penalty))
        };
        let idle_share = if schedule.is_legalising() {
            LEGALISING_IDLE_SHARE.get().min(IDLE_PER_CONFLICT.get() * conflicts_per_agent)
        } else {
            IDLE_SHARE.get()
        };
        let rise = penalty * RISE.get() * f64::from(HISTORY_STEP);
        Self { rates, rise, idle_share, fading: power(LAST_FADING.get(), schedule.progress()) }
    }
}

/// What a worker has done since it last told the others.
#[derive(Default)]
pub(super) struct Update {
    turns: usize,
    /// The time and place of each conflict that an agent had when its turn came.
    conflicts: Vec<(usize, Vertex)>,
    /// The old and the new path of each agent that has changed.
    changes: Vec<[Path; 2]>,
}

pub(super) struct Worker {
    pub congestion: Congestion,
    /// Its agents and their paths, in the order of their turns.
    pub agents: Vec<(usize, Path)>,
    next: usize,
    rounds: usize,
    random: Random,
}

impl Worker {
    pub fn new(congestion: Congestion, agents: Vec<(usize, Path)>, random: Random) -> Self {
        Self { congestion, agents, next: 0, rounds: 0, random }
    }

    /// Takes turns until all workers together have taken `turns`, or the budget ends. Afterwards all hold the same
    /// reservations. Returns its own turns, and their conflicts.
    pub fn round(
        &mut self,
        terms: Terms,
        turns: usize,
        router: &mut Router,
        mut links: Links<Update>,
        budget: &mut Budget,
    ) -> [usize; 2] {
        self.congestion.rates = terms.rates;
        self.fade(terms.fading, budget);
        let (mut own, mut others, mut conflicts) = (0, 0, 0);
        let mut has_budget = true;
        while has_budget && own + others < turns && own < 2 * self.agents.len() {
            let (mut update, until) = (Update::default(), budget.spent() + UPDATE_WORK.get());
            while has_budget && budget.spent() < until && own + others + update.turns < turns {
                let work = self.take_turn(terms, router, &mut update);
                has_budget = budget.can_hold(self.congestion.bytes()) && budget.spend(work);
            }
            (own, conflicts) = (own + update.turns, conflicts + update.conflicts.len());
            links.exchange(update, UPDATE_LAG.get(), budget, |update| {
                others += update.turns;
                self.apply(update, terms);
            });
        }
        links.close(|update| self.apply(update, terms));
        [own, conflicts]
    }

    fn apply(&mut self, update: &Update, terms: Terms) {
        self.raise_history(&update.conflicts, terms.rise);
        update.changes.iter().for_each(|[old, new]| self.congestion.reservations.replace(old, new));
    }

    /// A conflict that is priced at its own time alone just moves to the next.
    fn raise_history(&mut self, conflicts: &[(usize, Vertex)], rise: f64) {
        let (beside, rise) = ((rise * RISE_BESIDE.get()) as u16, rise as u16);
        for &(time, vertex) in conflicts {
            for (time, amount) in [(time - 1, beside), (time, rise), (time + 1, beside)] {
                self.congestion.raise_history(time, vertex, amount);
            }
        }
    }

    fn fade(&mut self, rate: f64, budget: &mut Budget) {
        const ROUNDS_BETWEEN_COMPACTIONS: usize = 8;
        budget
            .spend(self.congestion.fade([VACANT_FADE.get(), OCCUPIED_FADE.get()].map(|share| share * rate)));
        self.rounds += 1;
        if self.rounds.is_multiple_of(ROUNDS_BETWEEN_COMPACTIONS) {
            budget.spend(self.congestion.reservations.compact() as u64 / 16);
        }
    }

    /// Gives the next agent its turn, and returns the work.
    fn take_turn(&mut self, terms: Terms, router: &mut Router, update: &mut Update) -> u64 {
        if self.next == 0 {
            self.random.shuffle(&mut self.agents);
        }
        let (agent, mut path) = std::mem::take(&mut self.agents[self.next]);
        let known = update.conflicts.len();
        self.congestion
            .reservations
            .for_each_conflict(&path, |time, vertex| update.conflicts.push((time, vertex)));
        self.raise_history(&update.conflicts[known..], terms.rise);
        let mut work = path.len() as u64 / 8;
        if update.conflicts.len() > known || self.random.chance(terms.idle_share) {
            work *= 3;
            if let Some(old) = self.reroute(agent, &mut path, router) {
                update.changes.push([old, path.clone()]);
            }
        }
        self.agents[self.next] = (agent, path);
        self.next = (self.next + 1) % self.agents.len();
        update.turns += 1;
        1 + work + router.take_work()
    }

    /// Returns the old path, if there is a new one.
    fn reroute(&mut self, agent: usize, path: &mut Path, router: &mut Router) -> Option<Path> {
        self.congestion.reservations.withdraw(path);
        router.price_goal(&self.congestion, agent);
        let limit = saturated(router.path_cost(&self.congestion, agent, STEP, path))
            .saturating_add(self.random.chance(TIE_CHANCE.get()).into());
        let mut other = Path::new();
        let expected_toll = (EXPECTED_TOLL.get() * f64::from(self.congestion.rates.conflict)) as u16;
        let query = Query { detour: DETOUR.get(), expected_toll, ..Query::exact(agent, STEP, limit) };
        let is_new = router.route(&self.congestion, query, &mut other, &mut self.random);
        let old = is_new.then(|| std::mem::replace(path, other));
        self.congestion.reservations.enter(path);
        old
    }
}
