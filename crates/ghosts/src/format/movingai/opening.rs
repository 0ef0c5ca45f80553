//! Telling what a file is from its first lines.

use gridwright_base::text::{InputError, Line, Reader, Word};

/// How many lines may stand above the first header.
const MAX_TITLE_LINES: usize = 3;

/// Moves past a title to the first line that `opens` the file. `expected` describes that line.
pub(super) fn skip_title(
    reader: &mut Reader,
    expected: &str,
    opens: fn(Line) -> bool,
) -> Result<(), InputError> {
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
pub(in crate::format) fn kind_of_file(line: Line) -> Option<&'static str> {
    let is_keyword = ["type", "height", "width", "version"].iter().any(|keyword| begins_with(line, keyword));
    let is_agent = opens_scenario(line) && line.text.contains(".map");
    (is_keyword && line.words().count() == 2 || is_agent)
        .then_some("use `gridwright ghosts solve --map MAP --scen SCENARIO`")
}

/// What to do with a file whose first header is `line`, if that belongs to some format of ours.
fn other_kind_of_file(line: Line) -> Option<&'static str> {
    if is_header(line) {
        return Some("this looks like a map: pass it as `--map`");
    }
    if opens_scenario(line) {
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

pub(super) fn begins_with(line: Line, keyword: &str) -> bool {
    line.words().next().is_some_and(|word| word.text().eq_ignore_ascii_case(keyword))
}

/// A title may begin with a header's keyword, as in "Map of the lab", so the rest must fit too.
pub(super) fn is_header(line: Line) -> bool {
    match line.words().take(3).count() {
        1 => begins_with(line, "map"),
        2 => ["type", "height", "width"].iter().any(|keyword| begins_with(line, keyword)),
        _ => false,
    }
}

pub(super) fn opens_scenario(line: Line) -> bool {
    is_version(line) || line.words().next().is_some_and(Word::is_number) && line.words().nth(5).is_some()
}

pub(super) fn is_version(line: Line) -> bool {
    begins_with(line, "version") && line.words().nth(2).is_none()
}
