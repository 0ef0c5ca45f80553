//! The tuned numbers.

pub(crate) mod makespan;
pub(crate) mod sum_of_costs;

gridwright_base::params! {}
