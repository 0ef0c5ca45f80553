//! Triple Town as a contest problem: a game, answered by a plan.

mod check;
mod claims;
mod departure;
mod games;
mod grade;
mod referee;
mod slips;
mod stress;
mod text;
mod validate;

pub use check::{check, read_answer};
pub use claims::{Claim, read_claims};
pub use departure::Departure;
pub use grade::Thresholds;
pub use referee::BadPlan;
pub use slips::{Evidence, Slip};
pub use stress::{Fault, Finding, Stress};
pub use text::text_of;
pub use validate::validate;
