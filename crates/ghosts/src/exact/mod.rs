//! Exact searches, which prove bounds and find optimal plans.

pub(crate) mod joint;
pub(crate) mod lagrangian;
pub(crate) mod lazy_cbs;
mod sat;
pub(crate) mod subsets;
#[cfg(test)]
mod tests;
