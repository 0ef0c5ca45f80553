//! The turns of the two methods that build a plan outright: circulation and construction.
//!
//! Neither can be resumed, so work is saved up until it covers a whole attempt.

use gridwright_base::{Budget, Incumbent};

use super::circulation;
use super::push_and_rotate;
use crate::Puzzle;
use crate::graph::{Bridges, Instance, Timeline};
use crate::params::makespan::*;
use crate::portfolio::progress::offer;

const CIRCULATION: &str = "circulation";
pub(crate) const CONSTRUCTION: &str = "push and swap";

pub(crate) struct DirectPlans<'a> {
    instance: &'a Instance,
    bridges: &'a Bridges,
    distances: Vec<u32>,
    /// How long the next circulation anneals, if the puzzle suits one.
    sweeps: Option<usize>,
    attempts: usize,
    /// The work saved up, and about what the next attempt will take.
    savings: u64,
    cost: u64,
}

impl<'a> DirectPlans<'a> {
    pub fn new(instance: &'a Instance, bridges: &'a Bridges, distances: &[u32]) -> Self {
        let sweeps = circulation::suits(instance).then_some(FIRST_SWEEPS);
        Self { instance, bridges, distances: distances.to_vec(), sweeps, attempts: 0, savings: 0, cost: 0 }
    }

    pub fn circulates(&self) -> bool {
        self.sweeps.is_some()
    }

    /// Its work in a round, as a share of the negotiation's. Annealing gains more from work than retrying.
    pub fn share(&self, incumbent: &Incumbent<Puzzle>) -> f64 {
        let is_poor = incumbent.value().is_none_or(|best| best as f64 > POOR_GAP * incumbent.bound() as f64);
        match incumbent.algorithm() {
            None => PLANLESS_DIRECT_SHARE,
            Some(CIRCULATION) if is_poor => LEADING_DIRECT_SHARE,
            Some(method) if is_poor && (method == CONSTRUCTION || self.circulates()) => TRAILING_DIRECT_SHARE,
            _ => 0.0,
        }
    }

    /// Saves `effort`, and makes the attempts that it can then pay for: with `once`, at most one.
    pub fn run(&mut self, effort: u64, once: bool, incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
        self.savings = self.savings.saturating_add(effort);
        while self.savings > self.cost && !incumbent.is_settled() && !budget.is_exhausted() {
            if incumbent.plan().is_some() && budget.nodes_left().is_some_and(|left| left < self.cost) {
                return;
            }
            let before = budget.spent();
            let timeline = budget
                .capped(self.savings.saturating_add(self.cost), |budget| self.attempt(incumbent, budget));
            let spent = budget.spent() - before + 1;
            self.savings = self.savings.saturating_sub(spent);
            let growth = if timeline.is_some() && self.circulates() { SWEEPS_GROWTH } else { 1 };
            self.sweeps = self.sweeps.map(|sweeps| sweeps * growth);
            self.cost = spent * if timeline.is_some() { growth as u64 } else { 2 };
            // Its replay cannot be interrupted, and a constructed plan can be very long.
            let affordable_steps =
                budget.nodes_left().unwrap_or(u64::MAX) / self.instance.agent_count() as u64;
            if let Some(timeline) = timeline
                && could_improve(&timeline, incumbent)
                && timeline.len() as u64 <= affordable_steps
            {
                let method = if self.circulates() { CIRCULATION } else { CONSTRUCTION };
                offer(self.instance, &timeline, method, incumbent, budget);
            }
            if once {
                self.savings = 0;
            }
        }
    }

    /// Whatever a circulation leaves undone is constructed, unless that cannot beat the best plan.
    fn attempt(&mut self, incumbent: &Incumbent<Puzzle>, budget: &mut Budget) -> Option<Timeline> {
        let Self { instance, bridges, attempts, .. } = *self;
        self.attempts += 1;
        let mut timeline = match self.sweeps {
            Some(sweeps) => circulation::approach(instance, sweeps, budget)?,
            None => vec![instance.starts.clone()],
        };
        if could_improve(&timeline, incumbent) && timeline.last() != Some(&instance.goals) {
            let starts = timeline.pop()?;
            timeline.extend(push_and_rotate::plan(
                instance,
                &starts,
                bridges,
                &self.distances,
                attempts,
                budget,
            )?);
        }
        Some(timeline)
    }
}

fn could_improve(timeline: &Timeline, incumbent: &Incumbent<Puzzle>) -> bool {
    incumbent.value().is_none_or(|best| timeline.len() as i64 <= best)
}
