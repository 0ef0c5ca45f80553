//! The plain rules, and the only judge of a plan. They know nothing of search.
//!
//! In one step every agent stays or moves to an open side neighbour. Two agents may not end a step on one
//! cell, nor trade places. Following and rotating are allowed, and an agent may leave its goal again.

mod objective;
mod plan;
mod puzzle;
mod referee;

pub use objective::Objective;
pub(crate) use objective::SumOfCosts;
pub use plan::{Plan, arrival};
pub use puzzle::{Agent, Invalid, MAX_AGENTS, MAX_SIDE, Maze, Puzzle};
pub use referee::Fault;
pub(crate) use referee::place;
