//! Steering the penalty of an annealing.
//!
//! The penalty at which a crowd becomes legal ranges from half a step in a hall to a hundred in a maze. What all good
//! runs share is that their conflicts fall geometrically, so the schedule aims at that, and the penalty follows.

use crate::improve::power;
use crate::params::annealing::*;

pub(super) struct Schedule {
    spent: u64,
    penalty: f64,
    /// From 0 to 1 while it anneals. After that it legalises: it ends the last conflicts.
    progress: f64,
    /// The work of a long one among the recent rounds.
    long_round: u64,
    /// The work that legalising took in an earlier annealing, and the work that this one has spent before legalising.
    earlier_legalising: Option<u64>,
    annealed: u64,
    /// The fewest conflicts while legalising, and the work until there were that few.
    fewest: (usize, u64),
}

impl Schedule {
    pub fn new(earlier_legalising: Option<u64>) -> Self {
        Self {
            spent: 0,
            penalty: FIRST_PENALTY.get(),
            progress: 0.0,
            long_round: 0,
            earlier_legalising,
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

    pub fn is_legalising(&self) -> bool {
        self.progress >= 1.0
    }

    pub fn legalising_work(&self) -> u64 {
        self.spent - self.annealed
    }

    pub fn has_stalled(&self) -> bool {
        let (conflicts, work) = self.fewest;
        conflicts < usize::MAX && self.spent as f64 > (1.0 + PATIENCE.get()) * work as f64
    }

    /// What to leave of `total` for legalising. An annealing that is cut off before it is legal is nearly all lost.
    fn reserve(&self, total: f64) -> f64 {
        let most = total * MAX_LEGALISING_SHARE.get();
        let known =
            self.earlier_legalising.map_or(most, |work| most.min(LEGALISING_MARGIN.get() * work as f64));
        known.max(total * LEGALISING_SHARE.get()).max(LEGALISING_ROUNDS.get() * self.long_round as f64)
    }

    /// Takes note of a round. `first_conflicts` are those of the shortest paths.
    pub fn advance(&mut self, conflicts: usize, first_conflicts: usize, round_work: u64, left: Option<u64>) {
        self.spent += round_work;
        let (spent, left) = (self.spent as f64, left.unwrap_or(u64::MAX).max(1) as f64);
        self.long_round = round_work.max(self.long_round * 3 / 4);
        let factor = if self.is_legalising() {
            self.fewest = self.fewest.min((conflicts, self.spent));
            let hurry = LEGALISING_ROUNDS.get() * round_work as f64 / left;
            power(MAX_PENALTY.get() / self.penalty, hurry).clamp(LEGALISING_GROWTH.get(), 2.0)
        } else {
            self.annealed = self.spent;
            let annealing = (spent + left - self.reserve(spent + left)).max(1.0);
            let advance = (spent / annealing - self.progress).max(0.0);
            self.progress += advance;
            let fall = 1.0 + FIRST_CONFLICT_SHARE.get() * first_conflicts as f64 / LAST_CONFLICTS.get();
            let excess =
                (conflicts as f64 + 1.0) / (LAST_CONFLICTS.get() * power(fall, 1.0 - self.progress) + 1.0);
            power(excess.clamp(0.5, 3.0), GAIN.get() + HURRIED_GAIN.get() * advance)
        };
        self.penalty = (self.penalty * factor).clamp(LEAST_PENALTY.get(), MAX_PENALTY.get());
    }
}
