//! Ghosts in a maze: move all agents at once to their goals in the fewest steps.
//! Internal to `gridwright`: nothing here is a stable interface.

mod bound;
pub mod certificate;
mod contest;
mod exact;
pub mod format;
pub mod generate;
mod graph;
mod improve;
mod initial;
pub mod lifelong;
pub mod params;
mod portfolio;
pub mod promises;
mod regions;
mod routing;
mod rules;
#[cfg(test)]
#[path = "tests/samples.rs"]
mod samples;

pub use bound::{known_sum_of_costs_bound, sum_of_costs_bound};
pub use certificate::Certificate;
pub use improve::replan::{replan, still_serves};
pub use portfolio::{Algorithm, Layer, Options, construct, solve, solve_with, trace};
pub use rules::{Agent, Fault, Invalid, MAX_AGENTS, MAX_SIDE, Maze, Objective, Plan, Puzzle, arrival};

gridwright_base::named! {
    Algorithm: "ghosts algorithm",
    Objective: "objective",
    format::plan::Format: "plan format",
    generate::Shape: "shape",
    lifelong::Algorithm: "lifelong algorithm",
    lifelong::Moves: "kind of moves",
    lifelong::Shape: "shape",
}
