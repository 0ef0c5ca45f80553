//! Several lines in memory, for the parsers of JSON, YAML and CSV.

use super::kind::FENCE;
use super::{InputError, Line, Reader, Word};

pub struct Passage {
    /// Each line is ended by a newline.
    pub text: String,
    /// How many lines of the file come before it.
    lines_before: usize,
}

impl Passage {
    /// The next line, and those after it up to one that `begins_another`.
    pub fn read(reader: &mut Reader, begins_another: impl Fn(Line) -> bool) -> Result<Self, InputError> {
        let mut passage = Self { text: String::new(), lines_before: 0 };
        while let Some(line) = reader.line()? {
            if passage.text.is_empty() {
                passage.lines_before = line.number - 1;
            } else if begins_another(line) || line.text.starts_with(FENCE) {
                reader.put_back();
                break;
            }
            passage.text.extend([line.text, "\n"]);
        }
        Ok(passage)
    }

    /// The first mention of a key of JSON or YAML.
    pub fn key(&self, key: &str) -> Option<Word<'_>> {
        self.text.lines().zip(self.lines_before + 1..).find_map(|(text, number)| {
            let is_key = |end: usize| text[end..].trim_start_matches(['"', '\'', ' ']).starts_with(':');
            let mut mentions = text.split('#').next()?.match_indices(key);
            mentions.find(|(at, _)| is_key(at + key.len())).map(|(_, word)| Line { number, text }.word(word))
        })
    }

    /// An error at `key`, or else at the first line.
    pub fn error_at(&self, key: &str, cause: impl Into<String>) -> InputError {
        self.key(key).unwrap_or_else(|| self.line(1).word(self.line(1).text)).error(cause)
    }

    /// Its line `number`, counted from 1, or its last.
    pub fn line(&self, number: usize) -> Line<'_> {
        let (text, number) = self.text.lines().zip(1..=number.max(1)).last().unwrap_or(("", 1));
        Line { number: self.lines_before + number, text }
    }
}
