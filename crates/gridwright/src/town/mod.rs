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
#[cfg(not(target_family = "wasm"))]
mod merit;
mod plan;
mod plan_file;
mod points;
mod position;

pub use checked::CheckedPlan;
pub use game::{Game, Options};
pub use generator::Generator;
pub use gridwright_town::{Action, Move};
#[cfg(not(target_family = "wasm"))]
pub(crate) use merit::merit;
pub use plan::{Solution, read_plan, write_plan};
#[cfg(feature = "pages")]
pub(crate) use plan_file::read_plan_file;
pub use points::Points;
pub use position::{Effect, Merge, Position};

use crate::choice::choice;

choice! {
    /// A method of search. The default, `auto`, chooses and combines the others.
    #[derive(Default)]
    Algorithm(gridwright_town::Algorithm), "town algorithm"
}

choice! {
    /// How the `greedy` and `beam` algorithms judge a position.
    #[derive(Default)]
    Evaluation(gridwright_town::Evaluation), "evaluation"
}
