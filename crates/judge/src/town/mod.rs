//! Triple Town as a contest problem: a game, answered by a plan.

mod check;
mod claims;
mod departure;
mod games;
mod grade;
mod referee;
mod slips;
mod stress;
mod validate;

pub use check::{check, read_answer};
pub use claims::{Claim, read_claims};
pub use departure::Departure;
pub use grade::Thresholds;
pub use referee::BadPlan;
pub use slips::{Evidence, Slip};
pub use stress::{Fault, Finding, Stress};
pub use validate::validate;

use gridwright_town::Game;
use gridwright_town::format::write_game;

/// A game as its file.
pub fn text_of(game: &Game) -> String {
    let mut file = Vec::new();
    write_game(game, &mut file).expect("memory takes any write");
    String::from_utf8(file).expect("a game is written in ASCII")
}
