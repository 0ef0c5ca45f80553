//! The MovingAI benchmark formats: a `.map` file holds the maze and a `.scen` file the agents.

mod map;
mod scenario;

pub(crate) use map::{grid_text, read_grid};
pub use map::{read_map, write_map};
pub use scenario::{map_name, read_scenario, write_scenario};

#[cfg(test)]
mod tests;
