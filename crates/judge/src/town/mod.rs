//! Triple Town as a contest problem: a game, answered by a plan.

mod check;
mod claims;
mod departure;
mod games;
mod grade;
mod slips;
mod stress;
mod validate;

pub use check::{BadPlan, check, read_answer};
pub use claims::{Claim, read_claims};
pub use departure::Departure;
pub use grade::Thresholds;
pub use gridwright_town::format::game_text as text_of;
pub use slips::{Evidence, Slip};
pub use stress::{Fault, Finding, Stress};
pub use validate::validate;
