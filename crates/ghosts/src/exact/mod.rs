//! Exact searches that prove bounds, and find optimal plans.

mod finding;
pub(crate) mod joint;
pub(crate) mod lagrangian;
pub(crate) mod lazy_cbs;
mod rectangle;
mod sat;
mod subsets;
#[cfg(test)]
mod tests;

pub(crate) use subsets::{culprits, prove};
