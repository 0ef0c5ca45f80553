//! A solution from its parts, so that the Python package can write any plan in any format.

use std::time::Duration;

use gridwright_base::{Budget, Incumbent, Limits, Outcome, ProofKind};

use super::{Objective, Plan, Puzzle, Solution};
use crate::Fault;

impl Solution {
    /// Enough of a solution for [`Self::write_plan`]. The plan is checked, but the bound is taken on trust.
    #[doc(hidden)]
    pub fn restore(
        puzzle: &Puzzle,
        plan: Plan,
        objective: Objective,
        bound: i64,
        reason: &str,
        elapsed: Duration,
    ) -> Result<Self, Fault> {
        puzzle.check(&plan)?;
        let incumbent = Incumbent::new(&puzzle.inner, 0, ProofKind::Trivial.because(reason));
        let blank = incumbent.finish(&Budget::new(&Limits::default()));
        let status = crate::Status::Feasible;
        Ok(Self {
            inner: Outcome { status, plan: Some(plan), objective: objective.name(), bound, elapsed, ..blank },
            certificate: None,
        })
    }
}
