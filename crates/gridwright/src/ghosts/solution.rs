//! Writing a solution: as the contest's answer, as JSON, or in a plan format.

use std::{fmt, io};

use gridwright_ghosts::format::plan;
use serde::{Serialize, Serializer};

use super::{Certificate, Format, Objective, Plan, Puzzle};
use crate::solution::Account;
use crate::{Cell, Status};

/// A solution whose [`value`](crate::Solution::value) is the makespan, or under the objective `sum-of-costs` that
/// sum. Its status and bound speak of the same.
///
/// It displays as the contest's answer: a bare number if that is proved, `-1` if there is no plan,
/// else `97 (at least 92)` or `unknown`.
pub type Solution = crate::Solution<Plan>;

impl Solution {
    /// What was sought.
    pub fn objective(&self) -> Objective {
        self.inner.objective.parse().unwrap_or_default()
    }

    /// No plan for `puzzle`, the one solved, has a smaller sum of costs. Unless that was the objective, this is
    /// as much of [`Puzzle::sum_of_distances`] as a tenth of a second shows.
    pub fn sum_of_costs_bound(&self, puzzle: &Puzzle) -> u64 {
        gridwright_ghosts::known_sum_of_costs_bound(&puzzle.inner, &self.inner)
    }

    /// Under `makespan-then-costs`: no plan of at most this plan's makespan has a smaller sum of costs.
    pub fn tie_bound(&self) -> Option<u64> {
        self.inner.tie_bound.map(|bound| bound as u64)
    }

    /// The certificate that [`Options::certify`](super::Options::certify) asked for.
    pub fn certificate(&self) -> Option<&Certificate> {
        self.certificate.as_ref()
    }

    /// Writes one line of JSON, as `gridwright ghosts solve --json` does. `puzzle` is the one solved.
    pub fn write_json(&self, mut out: impl io::Write, puzzle: &Puzzle) -> io::Result<()> {
        let plan = self.plan();
        let json = Json {
            status: self.status().name(),
            makespan: plan.map(Plan::makespan),
            account: self.account(),
            sum_of_costs: plan.map(Plan::sum_of_costs),
            sum_of_costs_bound: plan.map(|_| self.sum_of_costs_bound(puzzle)),
            tie_status: plan.zip(self.tie_bound()).map(|(plan, bound)| {
                if plan.sum_of_costs() == bound { Status::Optimal } else { Status::Feasible }.name()
            }),
            tie_bound: self.tie_bound(),
            objective: self.inner.objective,
            paths: plan.map(|plan| plan.paths.iter().map(|path| Path(path)).collect()),
        };
        serde_json::to_writer(&mut out, &json)?;
        writeln!(out)
    }

    /// Writes the plan in `format`. `puzzle` is the one solved; some formats record `map_name`.
    pub fn write_plan(
        &self,
        mut out: impl io::Write,
        format: Format,
        puzzle: &Puzzle,
        map_name: &str,
    ) -> io::Result<()> {
        plan::write(&mut out, format, &puzzle.inner, &self.inner, map_name)
    }
}

/// The higher, the better a plan is for `objective`.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn rank(objective: Objective, makespan: Option<i64>, sum: Option<i64>) -> Option<i64> {
    /// No plan has so large a sum of costs.
    const STEP: i64 = 1 << 32;
    let cost = match objective {
        Objective::SumOfCosts => sum?,
        Objective::MakespanThenCosts => {
            makespan?.saturating_mul(STEP).saturating_add(sum.unwrap_or(STEP - 1))
        }
        _ => makespan?,
    };
    Some(cost.saturating_neg())
}

impl fmt::Display for Solution {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.status(), self.value()) {
            (Status::Optimal, Some(value)) => write!(out, "{value}"),
            (_, Some(value)) => write!(out, "{value} (at least {})", self.inner.bound),
            (Status::Unsolvable, None) => out.write_str("-1"),
            (_, None) => out.write_str("unknown"),
        }
    }
}

#[derive(Serialize)]
struct Json<'a> {
    status: &'a str,
    makespan: Option<usize>,
    #[serde(flatten)]
    account: Account<'a>,
    sum_of_costs: Option<u64>,
    sum_of_costs_bound: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tie_status: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tie_bound: Option<u64>,
    objective: &'a str,
    paths: Option<Vec<Path<'a>>>,
}

struct Path<'a>(&'a [Cell]);

impl Serialize for Path<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|cell| [cell.row, cell.column]))
    }
}
