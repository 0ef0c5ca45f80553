//! Comparing an output with the right numbers.

use std::fmt;

use gridwright_base::text::Reader;

/// The first place where an output is wrong. Cases are counted from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mismatch {
    Wrong { case: usize, found: String, wanted: i64 },
    Missing { case: usize, wanted: i64 },
    Surplus(String),
    Unreadable(String),
}

impl fmt::Display for Mismatch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Wrong { case, found, wanted } => {
                write!(out, "case {}: the output is `{found}`, but the answer is {wanted}", case + 1)
            }
            Self::Missing { case, wanted } => {
                write!(out, "case {}: there is no output, but the answer is {wanted}", case + 1)
            }
            Self::Surplus(found) => write!(out, "`{found}` follows the last answer"),
            Self::Unreadable(cause) => write!(out, "the output cannot be read: {cause}"),
        }
    }
}

/// Whether `output` has every right answer, in order, among other words or behind a label.
pub(super) fn has_extras(output: &str, answers: &[i64]) -> bool {
    let mut words = output.split(|mark: char| mark.is_whitespace() || ":=,".contains(mark));
    answers.iter().all(|answer| words.any(|word| word == answer.to_string()))
}

/// Any white space may part the numbers, but each must be spelt plainly: not `+7`, `07` or `7.0`.
pub(super) fn compare(mut output: Reader, answers: &[i64]) -> Result<(), Mismatch> {
    let mut answers = answers.iter().copied().enumerate();
    while let Some(line) = output.line().map_err(|error| Mismatch::Unreadable(error.cause))? {
        for word in line.words() {
            let found = || crate::printable(&word.excerpt());
            let (case, wanted) = answers.next().ok_or_else(|| Mismatch::Surplus(found()))?;
            if word.text() != wanted.to_string() {
                return Err(Mismatch::Wrong { case, found: found(), wanted });
            }
        }
    }
    answers.next().map_or(Ok(()), |(case, wanted)| Err(Mismatch::Missing { case, wanted }))
}
