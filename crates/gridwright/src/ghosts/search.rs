//! Solving a puzzle.

use gridwright_ghosts as inner;

use super::{Algorithm, Certificate, Objective, Plan, Puzzle, Solution};
use crate::Limits;

/// Far more than a case of the contest's size needs.
const QUICK_MEMORY: u64 = 256 << 20;

/// How to search a puzzle: by default for the makespan, with `auto`, from no plan.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    inner: inner::Options,
    is_untidied: bool,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the method of search. For the sum of costs, it is the one that finds the first plan.
    pub fn algorithm(mut self, algorithm: Algorithm) -> Self {
        self.inner.algorithm = algorithm;
        self
    }

    /// Sets what makes one plan better than another.
    pub fn objective(mut self, objective: Objective) -> Self {
        self.inner.objective = objective;
        self
    }

    /// Starts from `plan`, so that the solution is no worse. A plan that fails [`Puzzle::check`] is not used.
    pub fn improve(mut self, plan: Plan) -> Self {
        self.inner.start = Some(plan);
        self
    }

    /// Whether to give the solution a [`Certificate`]. It proves only the sum of the distances unless the objective
    /// is `sum-of-costs`, and may prove less than the solution's bound.
    pub fn certify(mut self, is_certified: bool) -> Self {
        self.inner.is_certified = is_certified;
        self
    }

    /// Whether to take needless steps out of a plan for the makespan, as is done by default. Saying no saves time
    /// where only the makespan is wanted.
    pub fn tidy(self, is_tidied: bool) -> Self {
        Self { is_untidied: !is_tidied, ..self }
    }

    /// Whether the search takes milliseconds at most, and so is not worth a thread of its own.
    pub(crate) fn is_quick_for(&self, puzzle: &Puzzle) -> bool {
        (self.inner.algorithm, self.inner.objective) == Default::default()
            && puzzle.agents().len() <= 3
            && puzzle.inner.maze().size().area() <= 256
    }
}

impl From<Algorithm> for Options {
    fn from(algorithm: Algorithm) -> Self {
        Self::new().algorithm(algorithm)
    }
}

impl Puzzle {
    /// Searches until it has a proof or meets a limit. It takes [`Options`], or just an [`Algorithm`].
    pub fn solve(&self, options: impl Into<Options>, limits: &Limits) -> Solution {
        let mut options: Options = options.into();
        options.inner.start.take_if(|plan| self.inner.check(plan).is_err());
        let limits = if options.is_quick_for(self) {
            // Asking what the machine has would take longer than the search.
            limits.clone().threads(1).memory(limits.memory.unwrap_or(QUICK_MEMORY)).resolve()
        } else {
            limits.resolve()
        };
        let Options { inner: options, is_untidied } = options;
        let is_bare =
            is_untidied && options.objective == inner::Objective::Makespan && options.start.is_none();
        let (outcome, prices) = if is_bare {
            (inner::solve(&self.inner, options.algorithm, &limits), Default::default())
        } else {
            inner::solve_with(&self.inner, &options, &limits)
        };
        let certificate = options.is_certified.then_some(Certificate { inner: prices });
        Solution { inner: outcome, certificate }
    }
}
