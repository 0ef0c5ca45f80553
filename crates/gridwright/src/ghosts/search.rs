//! Solving a puzzle.

use gridwright_ghosts as inner;

use super::{Algorithm, Certificate, Objective, Options, Plan, Puzzle, Solution};
use crate::solution::map_plan;
use crate::{Fault, Limits};

/// Far more than a case of the contest's size needs.
const QUICK_MEMORY: u64 = 256 << 20;

impl Puzzle {
    /// Searches for a plan of the least makespan, until it has a proof or meets a limit.
    pub fn solve(&self, algorithm: Algorithm, limits: &Limits) -> Solution {
        self.search(&Options::new().algorithm(algorithm).inner, limits).0
    }

    /// Searches as `options` say, until it has a proof or meets a limit. Fails only if the plan to improve is illegal.
    pub fn solve_with(&self, options: &Options, limits: &Limits) -> Result<Solution, Fault> {
        self.check_start(options)?;
        Ok(self.search(&options.inner, limits).0)
    }

    /// As [`Self::solve_with`], with a certificate of a bound on the sum of costs. That bound may be below the
    /// solution's, and is only the sum of the distances unless the objective is `sum-of-costs`.
    pub fn solve_and_certify(
        &self,
        options: &Options,
        limits: &Limits,
    ) -> Result<(Solution, Certificate), Fault> {
        self.check_start(options)?;
        Ok(self.search(&inner::Options { is_certified: true, ..options.inner.clone() }, limits))
    }

    /// As [`Self::solve`] where only the makespan is wanted. It saves the time of tidying the plan of needless steps.
    pub fn solve_untidied(&self, algorithm: Algorithm, limits: &Limits) -> Solution {
        let limits = self.resolve(algorithm, Objective::default(), limits);
        Solution {
            inner: map_plan(inner::solve(&self.inner, algorithm.inner, &limits), |inner| Plan { inner }),
        }
    }

    fn check_start(&self, options: &Options) -> Result<(), Fault> {
        options
            .inner
            .start
            .as_ref()
            .map_or(Ok(()), |plan| self.check(&Plan { inner: plan.clone() }).map(drop))
    }

    fn search(&self, options: &inner::Options, limits: &Limits) -> (Solution, Certificate) {
        let limits = self.resolve(
            Algorithm { inner: options.algorithm },
            Objective { inner: options.objective },
            limits,
        );
        let (outcome, inner) = inner::solve_with(&self.inner, options, &limits);
        (Solution { inner: map_plan(outcome, |inner| Plan { inner }) }, Certificate { inner })
    }

    fn resolve(
        &self,
        algorithm: Algorithm,
        objective: Objective,
        limits: &Limits,
    ) -> gridwright_base::Limits {
        match self.is_quick(algorithm, objective) {
            // Asking what the machine has would take longer than the search.
            true => limits.clone().threads(1).memory(limits.memory.unwrap_or(QUICK_MEMORY)).resolve(),
            false => limits.resolve(),
        }
    }

    /// Whether the search takes milliseconds at most, and so is not worth a thread of its own: `auto`, for the
    /// makespan, on a case of the contest's size.
    pub fn is_quick(&self, algorithm: Algorithm, objective: Objective) -> bool {
        (algorithm, objective) == Default::default()
            && self.agents().len() <= 3
            && self.inner.maze().size().area() <= 256
    }
}
