//! Exact searches for the makespan of any subset of the agents, with the others taken away.

mod finding;
mod joint;
mod sat;
mod subsets;
#[cfg(test)]
mod tests;

pub(super) use subsets::{culprits, prove};
