//! The MovingAI benchmark formats: a `.map` file holds the maze and a `.scen` file the agents.

mod map;
mod opening;
mod scenario;

pub use map::{read_map, write_map};
pub(super) use opening::kind_of_file;
pub use scenario::{read_named_scenario, read_scenario, write_scenario};

#[cfg(test)]
mod tests;
