//! Ghosts in a maze: move all agents at once to their goals in the fewest steps.
//!
//! In one step every agent stays or moves to an open side neighbour. Two agents may not end a step on one
//! cell, nor trade places. Following and rotating are allowed, and an agent may leave its goal again.

mod certificate;
mod generator;
#[cfg(not(target_family = "wasm"))]
mod merit;
mod plan;
mod plans;
mod puzzle;
mod replan;
mod restore;
mod search;
mod solution;
mod submission;

pub use certificate::Certificate;
pub use generator::{Generator, Shape};
#[cfg(not(target_family = "wasm"))]
pub(crate) use merit::{merit, rank};
pub use plan::Plan;
pub use plans::Plans;
pub use puzzle::{Cases, Maze, Puzzle};
pub use replan::{Changes, Replan};
pub use search::Options;
pub use solution::Solution;
pub use submission::Submission;

use crate::choice::choice;

choice! {
    /// A method of search. The default, `auto`, chooses by the maze and the number of agents.
    #[derive(Default)]
    Algorithm(gridwright_ghosts::Algorithm), "ghosts algorithm"
}

choice! {
    /// What makes one plan better than another: `makespan`, the default; `sum-of-costs`; or `makespan-then-costs`.
    #[derive(Default)]
    Objective(gridwright_ghosts::Objective), "objective"
}

choice! {
    /// A way to write a plan, for people or for other tools.
    Format(gridwright_ghosts::format::plan::Format), "plan format"
}
