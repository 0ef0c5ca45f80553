//! The contest's ghosts problem: files of cases, answered by one number each.

mod answers;
mod cases;
mod check;
mod diagnosis;
mod edits;
mod experiments;
mod fault;
mod filmstrip;
mod misreading;
mod pattern;
mod slips;
mod solve;
mod speed;
mod stress;
mod survey;
mod test_set;
mod validate;

pub use answers::Mismatch;
pub use cases::{Case, File, Unfit};
pub use check::check;
pub use diagnosis::Diagnosis;
pub use experiments::Experiments;
pub use fault::Fault;
pub use misreading::Misreading;
pub use pattern::Pattern;
pub use speed::{Allowance, Speed};
pub use stress::{Finding, Stress};
pub use test_set::TestSet;
pub use validate::validate;
