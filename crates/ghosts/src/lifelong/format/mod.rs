//! The files of the League of Robot Runners of 2023.

mod problem;
mod result;

pub use problem::{Part, ProblemFile, read_floor, write_cells, write_floor};
pub use result::{Replayed, read_result, write_result};

use gridwright_base::text::{InputError, Passage};

/// An error at the first mention of a key of JSON.
fn error_at_key(passage: &Passage, key: &str, cause: impl Into<String>) -> InputError {
    let quoted = format!("\"{key}\"");
    let found =
        (1..).zip(passage.text.lines()).find_map(|(number, line)| Some((number, line.find(&quoted)?)));
    let (number, offset) = found.unwrap_or((1, 0));
    let line = passage.line(number);
    line.error(line.text[..offset].chars().count() + 1, cause)
}
