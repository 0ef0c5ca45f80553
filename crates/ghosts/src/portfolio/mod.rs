//! The solvers, and the choice among them.

mod algorithm;
mod makespan;
mod objectives;
pub(crate) mod progress;
pub(crate) mod run;
mod stages;
mod sum_of_costs;
mod trace;

pub use self::algorithm::{Algorithm, construct, solve, trace};
pub use self::objectives::{Options, solve_with};
pub use self::trace::Layer;
