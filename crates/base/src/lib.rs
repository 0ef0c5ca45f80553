//! What both puzzles stand on. Internal to `gridwright`: nothing here is a stable interface.

mod budget;
mod clock;
mod grid;
mod history;
mod incumbent;
mod limits;
mod outcome;
mod pool;
mod portfolio;
mod proof;
mod random;
pub mod text;
mod vectors;

pub use budget::Budget;
pub use grid::{Cell, Grid, Size};
pub use history::Milestone;
pub use incumbent::{Goal, Incumbent, Referee};
pub use limits::{Cancel, Limits, Observer, Progress};
pub use outcome::{Outcome, Status, Stop};
pub use portfolio::{Portfolio, Rounds, Turn};
pub use proof::{Proof, ProofKind};
pub use random::Random;
pub use vectors::Vectors;
