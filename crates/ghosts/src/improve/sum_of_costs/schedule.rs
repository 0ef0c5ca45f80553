//! Steering the penalty of an annealing.
//!
//! The penalty at which a crowd becomes legal ranges from half a step in a hall to a hundred in a maze. What all good
//! runs share is that their conflicts fall geometrically, so the schedule aims at that, and the penalty follows.

use gridwright_base::Budget;

use crate::improve::power;
use crate::params::sum_of_costs as params;

pub(super) struct Schedule {
    effort: u64,
    began: u64,
    penalty: f64,
    /// From 0 to 1 while it anneals. After that it presses for a legal plan.
    progress: f64,
    /// The work of a long one among the recent rounds.
    long_round: u64,
    /// The work that pressing took in an earlier annealing, and the work that this one has spent before pressing.
    earlier_pressing: Option<u64>,
    annealed: u64,
    /// The fewest conflicts while pressing, and the work until there were that few.
    fewest: (usize, u64),
}

impl Schedule {
    pub fn new(effort: u64, earlier_pressing: Option<u64>, budget: &Budget) -> Self {
        Self {
            effort,
            began: budget.spent(),
            penalty: params::FIRST_PENALTY,
            progress: 0.0,
            long_round: 0,
            earlier_pressing,
            annealed: 0,
            fewest: (usize::MAX, 0),
        }
    }

    pub fn penalty(&self) -> f64 {
        self.penalty
    }

    pub fn progress(&self) -> f64 {
        self.progress.min(1.0)
    }

    pub fn is_pressing(&self) -> bool {
        self.progress >= 1.0
    }

    pub fn spent(&self, budget: &Budget) -> u64 {
        budget.spent() - self.began
    }

    pub fn pressing_work(&self, budget: &Budget) -> u64 {
        self.spent(budget) - self.annealed
    }

    pub fn has_stalled(&self, budget: &Budget) -> bool {
        let (conflicts, work) = self.fewest;
        conflicts < usize::MAX && self.spent(budget) as f64 > (1.0 + params::PATIENCE) * work as f64
    }

    /// What to leave of `total` for pressing. An annealing that is cut off before it is legal is nearly all lost.
    fn reserve(&self, total: f64) -> f64 {
        let most = total * params::MAX_PRESSING_SHARE;
        let known =
            self.earlier_pressing.map_or(most, |work| most.min(params::PRESSING_MARGIN * work as f64));
        known.max(total * params::PRESSING_SHARE).max(params::PRESSING_ROUNDS * self.long_round as f64)
    }

    /// Takes note of a round. `first_conflicts` are those of the shortest paths.
    pub fn advance(&mut self, conflicts: usize, first_conflicts: usize, round_work: u64, budget: &Budget) {
        let (spent, left) =
            (self.spent(budget) as f64, budget.nodes_left().unwrap_or(u64::MAX).max(1) as f64);
        self.long_round = round_work.max(self.long_round * 3 / 4);
        let factor = if self.is_pressing() {
            self.fewest = self.fewest.min((conflicts, self.spent(budget)));
            let hurry = params::PRESSING_ROUNDS * round_work as f64 / left.min(self.effort as f64);
            power(params::MAX_PENALTY / self.penalty, hurry).clamp(params::PRESSING_GROWTH, 2.0)
        } else {
            self.annealed = self.spent(budget);
            let annealing = (spent + left - self.reserve(spent + left)).min(self.effort as f64).max(1.0);
            let advance = (spent / annealing - self.progress).max(0.0);
            self.progress += advance;
            let fall = 1.0 + params::FIRST_CONFLICT_SHARE * first_conflicts as f64 / params::LAST_CONFLICTS;
            let excess =
                (conflicts as f64 + 1.0) / (params::LAST_CONFLICTS * power(fall, 1.0 - self.progress) + 1.0);
            power(excess.clamp(0.5, 3.0), params::GAIN + params::HURRIED_GAIN * advance)
        };
        self.penalty = (self.penalty * factor).clamp(params::LEAST_PENALTY, params::MAX_PENALTY);
    }
}
