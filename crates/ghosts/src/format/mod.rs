//! Puzzles and plans as text.

mod cases;
pub mod contest;
pub mod course;
mod known;
pub mod movingai;
pub mod plan;
mod roster;
pub mod yaml;

pub use cases::Cases;
