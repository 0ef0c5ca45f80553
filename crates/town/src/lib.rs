//! Triple Town: place a known queue of tiles, with stars and bombs, for the highest score.
//! Internal to `gridwright`: nothing here is a stable interface.

mod board;
pub mod bound;
pub mod format;
pub mod generate;
pub mod network;
mod rules;
mod search;

pub use rules::{
    Action, Board, Effect, Fault, Game, Illegal, InvalidPoints, Level, MAX_ITEMS, MAX_POINTS, MAX_SIDE,
    Merge, Move, Points, Position,
};
pub use search::{Algorithm, Evaluation, Options, params, solve};

gridwright_base::named!(Algorithm: "town algorithm", Evaluation: "evaluation");
