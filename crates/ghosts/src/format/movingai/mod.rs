//! The MovingAI benchmark formats: a `.map` file holds the maze and a `.scen` file the agents.

mod map;
mod scenario;

pub use map::{read_map, write_map};
pub use scenario::{read_named_scenario, read_scenario, write_scenario};

use gridwright_base::text::{InputError, Line, Reader};

/// How many lines may stand above the first header.
const MAX_TITLE_LINES: usize = 3;

/// Moves past a title to the first line that `opens` the file. `expected` describes that line.
fn skip_title(reader: &mut Reader, expected: &str, opens: fn(Line) -> bool) -> Result<(), InputError> {
    let mut first_complaint = None;
    for _ in 0..=MAX_TITLE_LINES {
        let Some(line) = reader.filled_line()? else { break };
        if opens(line) {
            reader.put_back();
            return Ok(());
        }
        let complaint = line.error(1, format!("expected {expected}"));
        if let Some(cure) = other_kind_of_file(line) {
            return Err(complaint.with_cure(cure));
        }
        first_complaint.get_or_insert(complaint);
    }
    Err(first_complaint.unwrap_or_else(|| reader.last_line().error(1, "the file is empty")))
}

/// What to do with a file of puzzles that opens with `line`, if that is a map's or a scenario's.
pub(super) fn kind_of_file(line: Line) -> Option<&'static str> {
    let is_keyword = ["type", "height", "width", "version"].iter().any(|keyword| begins_with(line, keyword));
    let is_agent = scenario::opens_scenario(line) && line.text.contains(".map");
    (is_keyword && line.words().count() == 2 || is_agent)
        .then_some("use `gridwright ghosts solve --map MAP --scen SCENARIO`")
}

/// What to do with a file whose first header is `line`, if that belongs to some format of ours.
fn other_kind_of_file(line: Line) -> Option<&'static str> {
    if map::is_header(line) {
        return Some("this looks like a map: pass it as `--map`");
    }
    if scenario::opens_scenario(line) {
        return Some("this looks like a scenario: pass it as `--scen`");
    }
    match line.words().all(|word| word.is_number()).then(|| line.words().count())? {
        2 => Some(
            "for a course file use `gridwright ghosts solve FILE`, and for a Triple Town game `gridwright town solve FILE`",
        ),
        3 => Some("this looks like the contest format: use `gridwright ghosts solve FILE`"),
        _ => None,
    }
}

fn begins_with(line: Line, keyword: &str) -> bool {
    line.words().next().is_some_and(|word| word.text().eq_ignore_ascii_case(keyword))
}

#[cfg(test)]
mod tests;
