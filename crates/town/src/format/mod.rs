//! The contest's game and plan files.

mod game;
mod plan;

pub use game::{game_text, read_game};
pub use plan::{PlanFile, read_plan, write_plan};
