//! Triple Town: place a known queue of tiles, with stars and bombs, for the highest score.
//!
//! Three or more touching buildings of one level merge into one of the next level, on the cell just played.
//! Levels are the numbers 1 to 9, and 0 is an empty cell.
//!
//! ```
//! use gridwright::town::{Game, Options};
//!
//! let game = Game::new(&[[1, 1, 0]], &[1], 0, 0)?;
//! let solution = game.solve(&Options::new(), &gridwright::Limits::new());
//! assert_eq!(solution.value(), Some(24));
//! # Ok::<(), gridwright::Error>(())
//! ```

mod checked;
mod game;
mod generator;
mod plan;
mod plan_file;
mod position;

pub use checked::CheckedPlan;
pub use game::{Game, Options};
pub use generator::Generator;
pub use gridwright_town::{Action, Algorithm, Evaluation, InvalidPoints, Move, Points};
pub use plan::{Solution, read_plan, write_plan};
#[cfg(feature = "pages")]
pub(crate) use plan_file::read_plan_file;
pub use position::{Effect, Merge, Position};
