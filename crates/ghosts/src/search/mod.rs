//! The solvers, and the choice among them.

mod algorithm;
mod costs;
mod crowd;
mod few;
mod objectives;
mod plain;
mod run;
mod trace;

pub use self::algorithm::{Algorithm, construct, solve, trace};
pub use self::costs::{replan, still_serves};
pub use self::objectives::{Options, solve_with};
pub use self::trace::Layer;
