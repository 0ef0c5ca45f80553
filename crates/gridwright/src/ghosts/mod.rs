//! Ghosts in a maze: move all agents at once to their goals in the fewest steps.
//!
//! In one step every agent stays or moves to an open side neighbour. Two agents may not end a step on one
//! cell, nor trade places. Following and rotating are allowed, and an agent may leave its goal again.

mod certificate;
mod generator;
mod plans;
mod puzzle;
mod replan;
mod restore;
mod search;
mod solution;
mod submission;

pub use certificate::Certificate;
pub use generator::Generator;
pub use gridwright_ghosts::format::plan::Format;
pub use gridwright_ghosts::generate::Shape;
pub use gridwright_ghosts::{Algorithm, Objective, Plan};
pub use plans::Plans;
pub use puzzle::{Cases, Maze, Puzzle};
pub use replan::{Changes, Replan};
pub use search::Options;
pub use solution::Solution;
#[cfg(not(target_family = "wasm"))]
pub(crate) use solution::rank;
pub use submission::Submission;
