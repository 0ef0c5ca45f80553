//! Whether a file keeps the contest's format and promises.

use gridwright_base::Status;
use gridwright_base::text::{InputError, Line, Reader};
use gridwright_ghosts::Puzzle;
use gridwright_ghosts::format::contest::{Cases, TERMINATOR, write};
use gridwright_ghosts::promises::{MOST_CASES, broken};

use super::solve::solve_briefly;
use crate::layout::{Layout, repeated};

/// Everything that is wrong with `file`, in order. What follows a case that cannot be read is not looked at.
pub fn validate(file: &[u8]) -> Vec<InputError> {
    let (mut cases, mut layout, mut faults) = (Cases::new(Reader::new(file)), Layout::new(file), Vec::new());
    let mut count = 0;
    while let Some(case) = cases.next() {
        let puzzle = match case {
            Ok(puzzle) => puzzle,
            Err(refusal) => return faults.into_iter().chain([refusal]).collect(),
        };
        count += 1;
        if count == 1 {
            layout.start_at(cases.header_line());
        }
        let text = write(&puzzle).expect("what was read from this format can be written in it");
        let numbers = layout.expect(&text);
        let lines: Vec<Line> =
            text.lines().zip(numbers).map(|(text, number)| Line { number, text }).collect();
        if count == MOST_CASES + 1 {
            faults.push(lines[0].error(1, format!("there are more than {MOST_CASES} cases")));
        }
        faults.extend(broken_promises(&puzzle, count, &lines));
    }
    if count == 0 {
        faults.push(Line { number: cases.header_line(), text: "" }.error(1, "the file holds no case"));
    }
    layout.expect(TERMINATOR);
    layout.finish(faults)
}

/// `lines` are the header and the rows.
fn broken_promises(puzzle: &Puzzle, case: usize, lines: &[Line]) -> Vec<InputError> {
    let mut faults = Vec::new();
    for promise in broken(puzzle) {
        let places = promise.places();
        let (line, column) = places.first().map_or((0, 0), |cell| (cell.row + 1, cell.column));
        let first =
            lines[usize::from(line)].error(usize::from(column) + 1, format!("case {case}: {promise}"));
        faults.push(repeated(first, places.len()));
    }
    // Only a case that already breaks a promise of size can be left unknown.
    let outcome = solve_briefly(puzzle);
    if outcome.status == Status::Unsolvable {
        faults.push(lines[0].error(1, format!("case {case}: it is unsolvable: {}", outcome.proof)));
    }
    faults
}
