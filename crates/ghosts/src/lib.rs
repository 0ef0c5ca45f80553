//! Ghosts in a maze: move all agents at once to their goals in the fewest steps.
//! Internal to `gridwright`: nothing here is a stable interface.

mod bound;
pub mod certificate;
pub mod format;
pub mod generate;
mod graph;
pub mod promises;
mod regions;
mod rules;
#[cfg(test)]
mod samples;
mod search;

pub use bound::{known_sum_of_costs_bound, sum_of_costs_bound};
pub use certificate::Certificate;
pub use rules::{Agent, Fault, Invalid, MAX_AGENTS, MAX_SIDE, Maze, Objective, Plan, Puzzle, arrival};
pub use search::{Algorithm, Layer, Options, construct, replan, solve, solve_with, still_serves, trace};
