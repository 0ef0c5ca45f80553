//! What makes one plan better than another.

use gridwright_base::{Goal, Referee};

use super::{Fault, Plan, Puzzle};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objective {
    #[default]
    Makespan,
    SumOfCosts,
    MakespanThenCosts,
}

impl Objective {
    pub const ALL: &[Self] = &[Self::Makespan, Self::SumOfCosts, Self::MakespanThenCosts];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Makespan => "makespan",
            Self::SumOfCosts => "sum-of-costs",
            Self::MakespanThenCosts => "makespan-then-costs",
        }
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::Makespan => "the fewest steps until all agents are on their goals",
            Self::SumOfCosts => "the least sum of the times from which the agents stay on their goals",
            Self::MakespanThenCosts => "the least makespan, and then the least sum of costs within it",
        }
    }
}

/// A puzzle whose plans are judged by their sum of costs. One judged by its makespan is the [`Puzzle`] itself.
pub(crate) struct SumOfCosts<'a>(pub &'a Puzzle);

impl Referee for SumOfCosts<'_> {
    type Plan = Plan;
    type Fault = Fault;
    const GOAL: Goal = Goal::Least;
    const OBJECTIVE: &'static str = Objective::SumOfCosts.name();

    fn judge(&self, plan: &Plan) -> Result<i64, Fault> {
        self.0.check(plan).map(|_| plan.sum_of_costs() as i64)
    }
}
