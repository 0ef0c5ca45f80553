//! What both puzzles stand on. Internal to `gridwright`: nothing here is a stable interface.

mod budget;
mod clock;
mod goal;
mod grid;
mod history;
mod incumbent;
mod limits;
mod names;
mod outcome;
mod param;
mod pool;
mod portfolio;
mod proof;
mod random;
pub mod simd;
pub mod text;
mod vectors;

pub use budget::Budget;
pub use goal::Goal;
pub use grid::{Cell, Grid, Size};
pub use history::Milestone;
pub use incumbent::{Incumbent, Referee};
pub use limits::{Cancel, Limits, Observer, Progress, Stop};
pub use names::UnknownName;
pub use outcome::{Outcome, Status};
pub use param::{Param, Tunable};
pub use portfolio::{Portfolio, Rounds, Turn};
pub use proof::{Proof, ProofKind};
pub use random::Random;
pub use vectors::Vectors;

named!(ProofKind: "kind of proof", Status: "status", Stop: "limit");
