//! The option that chooses the objective.

use crate::cli::one_of;
use crate::ghosts::Objective;

#[derive(clap::Args)]
pub(super) struct ObjectiveOption {
    /// What makes one plan better than another
    #[arg(long, value_name = "NAME", default_value_t, value_parser = one_of(Objective::all(), |it| (it.name(), it.summary())))]
    pub(super) objective: Objective,
}

impl ObjectiveOption {
    /// Whether a solution's value and bound speak of the sum of costs, not of the makespan.
    pub(super) fn is_sum(&self) -> bool {
        self.objective == Objective::SumOfCosts
    }

    pub(super) fn value_name(&self) -> &'static str {
        if self.is_sum() { "sum of costs" } else { "makespan" }
    }
}
