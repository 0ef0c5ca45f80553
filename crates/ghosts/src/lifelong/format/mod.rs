//! The files of the League of Robot Runners of 2023.

mod problem;
mod result;

pub use problem::{Part, ProblemFile, floor_text, problem_files, read_floor};
pub use result::{Replayed, read_result, write_result};
