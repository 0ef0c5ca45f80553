//! Attempts by the two methods that build a plan outright: circulation where it suits, and Push and Rotate for
//! whatever that leaves undone. Neither can be resumed, so an attempt is made only if it is likely to fit.

use gridwright_base::{Budget, Incumbent, Stop};

use super::{circulation, push_and_rotate};
use crate::Puzzle;
use crate::graph::{Bridges, Instance, Timeline};
use crate::params::circulation::*;
use crate::portfolio::progress::{Aim, offer};

#[derive(Clone)]
pub(crate) struct DirectPlans<'a> {
    instance: &'a Instance,
    bridges: &'a Bridges,
    distances: Vec<u32>,
    /// How long the next circulation anneals, if the puzzle suits one.
    sweeps: Option<usize>,
    attempts: usize,
    /// About what the last attempt would take again.
    cost: u64,
    /// The makespan of its best plan.
    pub shortest: Option<usize>,
    /// The nodes that the search has beyond the budgets of its attempts, in which a plan may be replayed.
    pub later_nodes: u64,
}

impl<'a> DirectPlans<'a> {
    pub fn new(instance: &'a Instance, bridges: &'a Bridges, distances: &[u32]) -> Self {
        let sweeps = circulation::suits(instance).then_some(FIRST_SWEEPS.get());
        Self {
            instance,
            bridges,
            distances: distances.to_vec(),
            sweeps,
            attempts: 0,
            cost: 0,
            shortest: None,
            later_nodes: 0,
        }
    }

    /// A copy that does not repeat the first attempt of another thread's.
    pub fn for_thread(&self, thread: usize) -> Self {
        Self { attempts: self.attempts + thread, ..self.clone() }
    }

    pub fn circulates(&self) -> bool {
        self.sweeps.is_some()
    }

    /// Makes the attempts that fit, until `aim` is met. A circulation gains more from
    /// annealing for longer than from another try, so it takes most of what is left.
    pub fn run(&mut self, aim: Aim, incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
        while aim.is_open(incumbent, budget) {
            let fitting = budget.nodes_left().unwrap_or(u64::MAX) as f64 / self.cost.max(1) as f64;
            if fitting < 1.0 && incumbent.plan().is_some() {
                return;
            }
            if let (Some(sweeps), Some(_)) = (&mut self.sweeps, self.shortest) {
                let growth = (PLANNED_SHARE.get() * fitting).clamp(1.0, MAX_SWEEPS_GROWTH.get());
                *sweeps = (*sweeps as f64 * growth) as usize;
            }
            self.attempt(u64::MAX, incumbent, budget);
        }
    }

    /// One attempt, of at most `nodes`.
    pub fn attempt(&mut self, nodes: u64, incumbent: &mut Incumbent<Puzzle>, budget: &mut Budget) {
        let before = budget.spent();
        let (timeline, stop) = budget.capped(nodes, |budget| (self.build(budget), budget.stop()));
        self.attempts += 1;
        self.cost = budget.spent() - before;
        let Some(timeline) = timeline else {
            self.cost *= 2;
            if stop == Some(Stop::Memory) {
                budget.run_out_of_memory();
            }
            return;
        };
        let makespan = timeline.len() - 1;
        self.shortest = Some(self.shortest.map_or(makespan, |shortest| shortest.min(makespan)));
        // Its replay cannot be interrupted, and such a plan can be very long.
        let is_affordable = budget.nodes_left().is_none_or(|left| {
            (makespan * timeline[0].len()) as u64 <= left.saturating_add(self.later_nodes)
        });
        if is_affordable && incumbent.value().is_none_or(|best| (makespan as i64) < best) {
            let method = if self.circulates() { "circulation" } else { "push and swap" };
            offer(self.instance.plan(&timeline), method, incumbent, budget);
        }
    }

    fn build(&self, budget: &mut Budget) -> Option<Timeline> {
        let Self { instance, bridges, attempts, .. } = *self;
        let mut timeline = match self.sweeps {
            Some(sweeps) => circulation::approach(instance, sweeps, budget)?,
            None => vec![instance.starts.clone()],
        };
        if timeline.last() != Some(&instance.goals) {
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
