//! Lifelong path finding: a robot that reaches its goal is given another, and the steps are chosen one at a time.

pub mod format;
mod generate;
mod planner;
mod problem;
mod rules;
mod simulation;
#[cfg(test)]
mod tests;
mod zones;

pub use generate::Shape;
pub use planner::{Algorithm, Planner, StepLimits, params};
pub use problem::Problem;
pub use rules::{Action, Fault, Floor, Ground, Heading, Invalid, Moves, Pose, Robot, Rules};
pub use simulation::{Simulation, Summary};
