//! Comparing an output with the right numbers.

use gridwright_base::text::Reader;

/// The first place where an output is wrong. Cases are counted from 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    #[error("case {}: the output is `{found}`, but the answer is {wanted}", case + 1)]
    Wrong { case: usize, found: String, wanted: i64 },
    #[error("case {}: there is no output, but the answer is {wanted}", case + 1)]
    Missing { case: usize, wanted: i64 },
    #[error("`{0}` follows the last answer")]
    Surplus(String),
    #[error("the output cannot be read: {0}")]
    Unreadable(String),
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
