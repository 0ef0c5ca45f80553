//! The ghosts problem's checker.

use gridwright_base::Status;
use gridwright_base::text::{InputError, Reader};
use gridwright_ghosts::Puzzle;
use gridwright_ghosts::format::contest::Cases;

use super::answers::{Mismatch, compare};
use super::solve::solve_briefly;
use crate::checker::{Test, Verdict};

/// Compares the output with the jury's numbers. Where they differ the case is solved, so that a contestant
/// is not blamed for the jury's mistake.
pub fn check(Test { input, output, answer }: Test) -> Verdict {
    let (puzzles, answers) = match jury_files(input, answer) {
        Ok(files) => files,
        Err(cause) => return Verdict::Failure(cause),
    };
    match compare(output, &answers) {
        Ok(()) => Verdict::Accepted(format!("{} of {0} answers are right", answers.len())),
        Err(Mismatch::Wrong { case, found, wanted }) if is_proved(&puzzles[case], &found) => {
            Verdict::Failure(format!(
                "case {}: the output {found} is right, but the answer file says {wanted}",
                case + 1
            ))
        }
        Err(mismatch) => Verdict::Wrong(mismatch.to_string()),
    }
}

fn jury_files(input: Reader, answer: Reader) -> Result<(Vec<Puzzle>, Vec<i64>), String> {
    let puzzles: Vec<Puzzle> =
        Cases::new(input).collect::<Result<_, _>>().map_err(|error| format!("the input file, {error}"))?;
    let answers = numbers(answer).map_err(|error| format!("the answer file, {error}"))?;
    if answers.len() != puzzles.len() {
        return Err(format!("the answer file has {} numbers for {} cases", answers.len(), puzzles.len()));
    }
    Ok((puzzles, answers))
}

fn numbers(mut reader: Reader) -> Result<Vec<i64>, InputError> {
    let mut numbers = Vec::new();
    while let Some(line) = reader.line()? {
        for word in line.words() {
            numbers.push(if word.text() == "-1" {
                -1
            } else {
                word.number("an answer", u32::MAX.into())? as i64
            });
        }
    }
    Ok(numbers)
}

fn is_proved(puzzle: &Puzzle, found: &str) -> bool {
    let outcome = solve_briefly(puzzle);
    match outcome.status {
        Status::Optimal => found == outcome.bound.to_string(),
        Status::Unsolvable => found == "-1",
        Status::Feasible | Status::Unknown => false,
    }
}
