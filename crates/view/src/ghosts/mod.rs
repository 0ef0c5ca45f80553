//! Showing ghosts in a maze.

pub mod agents;
pub mod data;
pub mod fault;
mod lesson;
pub mod play;
mod replay;
mod scene;

pub use self::lesson::Lesson;
pub use self::replay::GhostsReplay;
