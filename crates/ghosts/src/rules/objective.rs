//! What makes one plan better than another.

use gridwright_base::{Goal, Referee};

use super::{Fault, Plan, Puzzle};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case", const_into_str)]
#[non_exhaustive]
pub enum Objective {
    /// The fewest steps until all agents are on their goals
    #[default]
    Makespan,
    /// The least sum of the times from which the agents stay on their goals
    SumOfCosts,
    /// The least makespan, and then the least sum of costs within it
    MakespanThenCosts,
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
