//! Puzzles and plans as text.

mod cases;
pub mod contest;
pub mod course;
pub mod json;
pub mod movingai;
pub mod plan;
mod roster;
pub(crate) mod terrain;
pub mod yaml;

pub use cases::Cases;
