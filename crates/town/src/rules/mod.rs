//! The plain rules, and the only judge of a plan. They know nothing of search.

mod game;
mod level;
mod moves;
mod position;
mod referee;

pub use game::{Board, Game, MAX_ITEMS, MAX_SIDE};
pub use level::{InvalidPoints, Level, MAX_POINTS, Points};
pub use moves::{Action, Effect, Illegal, Merge, Move};
pub use position::Position;
pub use referee::Fault;
