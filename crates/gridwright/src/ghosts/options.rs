//! What to solve a puzzle for, and from what.

use gridwright_ghosts as inner;

use super::{Algorithm, Objective, Plan};

/// How to search a puzzle: by default for the makespan, with `auto`, from no plan.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(super) inner: inner::Options,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the method of search. For the sum of costs, it is the one that finds the first plan.
    pub fn algorithm(mut self, algorithm: Algorithm) -> Self {
        self.inner.algorithm = algorithm.inner;
        self
    }

    /// Sets what makes one plan better than another.
    pub fn objective(mut self, objective: Objective) -> Self {
        self.inner.objective = objective.inner;
        self
    }

    /// Starts from `plan`, which must be legal. The solution is no worse.
    pub fn improve(mut self, plan: Plan) -> Self {
        self.inner.start = Some(plan.inner);
        self
    }
}
