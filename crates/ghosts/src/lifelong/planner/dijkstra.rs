//! The cost from every state to one goal, by Dijkstra's search with a bucket for each cost (Dial, 1969).
//!
//! A *state* is a cell's index times the number of headings, plus a heading.

use gridwright_base::Budget;

use super::guidance::{BLOCKED, DEAREST, Guidance};
use crate::lifelong::Moves;

pub(super) const UNREACHED: u32 = u32::MAX;

const BUCKETS: usize = DEAREST as usize + 1;
const STATES_PER_NODE: u64 = 3;

/// A search that can pause, since one on a large map takes longer than a step.
#[derive(Default)]
pub(super) struct Dijkstra {
    pub costs: Vec<u32>,
    /// The states that are settled, cheapest first.
    pub settled: Vec<u32>,
    buckets: Vec<Vec<u32>>,
    queued: usize,
    radius: u32,
}

impl Dijkstra {
    pub fn start(&mut self, guidance: &Guidance, goal: usize) {
        let headings = guidance.headings();
        self.costs.clear();
        self.costs.resize(guidance.layout.area() * headings, UNREACHED);
        self.settled.clear();
        self.buckets.resize_with(BUCKETS, Vec::new);
        self.buckets.iter_mut().for_each(Vec::clear);
        (self.queued, self.radius) = (0, 0);
        (0..headings).for_each(|heading| self.reach(goal * headings + heading, 0));
    }

    /// Searches on, and says whether it has finished.
    pub fn resume(&mut self, guidance: &Guidance, budget: &mut Budget) -> bool {
        while self.queued > 0 {
            let slot = self.radius as usize % BUCKETS;
            let count = self.buckets[slot].len();
            if count > 0 {
                let mut bucket = std::mem::take(&mut self.buckets[slot]);
                bucket.drain(..).for_each(|state| self.settle(guidance, state as usize));
                self.buckets[slot] = bucket;
                self.queued -= count;
            }
            self.radius += 1;
            if count > 0 && !budget.spend((count as u64).div_ceil(STATES_PER_NODE)) {
                break;
            }
        }
        self.queued == 0
    }

    #[inline]
    fn settle(&mut self, guidance: &Guidance, state: usize) {
        if self.costs[state] != self.radius {
            return;
        }
        self.settled.push(state as u32);
        let offsets = guidance.layout.offsets();
        let mut relax = |state: usize, cost: u16| {
            if cost != BLOCKED {
                self.reach(state, self.radius + u32::from(cost));
            }
        };
        match guidance.moves {
            Moves::Plain => {
                (0..4).for_each(|side| relax(state.wrapping_sub(offsets[side]), guidance.enter[state][side]));
            }
            Moves::Turning => {
                let (index, heading) = (state / 4, state % 4);
                relax(state.wrapping_sub(offsets[heading].wrapping_mul(4)), guidance.enter[index][heading]);
                relax(state ^ 1, guidance.stand[index]);
                relax(state ^ 3, guidance.stand[index]);
            }
        }
    }

    #[inline(always)]
    fn reach(&mut self, state: usize, cost: u32) {
        if cost < self.costs[state] {
            self.costs[state] = cost;
            self.buckets[cost as usize % BUCKETS].push(state as u32);
            self.queued += 1;
        }
    }

    /// The next state on a cheapest way from a settled `state` that is not the goal, and the side to which that
    /// step moves, unless it turns.
    #[inline]
    pub fn onward(&self, guidance: &Guidance, state: usize) -> (usize, Option<usize>) {
        let headings = guidance.headings();
        let (index, offsets) = (state >> headings.ilog2(), guidance.layout.offsets());
        let sides = if headings == 1 { 0..4 } else { state % 4..state % 4 + 1 };
        for side in sides {
            let (cost, next) =
                (guidance.leave[side][index], state.wrapping_add(offsets[side].wrapping_mul(headings)));
            if cost != BLOCKED && self.costs[next].saturating_add(cost.into()) == self.costs[state] {
                return (next, Some(side));
            }
        }
        (if self.costs[state ^ 1] < self.costs[state ^ 3] { state ^ 1 } else { state ^ 3 }, None)
    }
}
