//! The search for the least sum of costs, from any legal plan.

mod stages;
#[cfg(test)]
mod tests;

pub(super) use stages::{Task, improve, tidy};
