//! A decoded line and its words.

use super::InputError;

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    /// Without its ending.
    pub text: &'a str,
}

impl<'a> Line<'a> {
    pub fn is_blank(self) -> bool {
        self.text.trim_start().is_empty()
    }

    /// The runs of characters between spaces of any kind.
    pub fn words(self) -> impl Iterator<Item = Word<'a>> + Clone {
        self.split(char::is_whitespace)
    }

    /// The non-empty runs of characters between separators.
    pub fn split(self, is_separator: fn(char) -> bool) -> impl Iterator<Item = Word<'a>> + Clone {
        self.text.split(is_separator).filter(|text| !text.is_empty()).map(move |text| self.word(text))
    }

    /// `text` must be a slice of the line's.
    pub fn word(self, text: &'a str) -> Word<'a> {
        Word { line: self, text }
    }

    /// An error at `column`, counted from 1 in characters.
    pub fn error(self, column: usize, cause: impl Into<String>) -> InputError {
        let mut cause = cause.into();
        if self.text.contains([char::REPLACEMENT_CHARACTER, '\0']) {
            cause += " (the line is in another encoding: save the file as UTF-8)";
        }
        InputError { line: self.number, column, text: self.text.to_owned(), cause, cure: None }
    }

    /// A line of exactly the whole numbers that `fields` lists, each by its name and its limit.
    pub fn numbers<const N: usize>(self, fields: [(&str, u32); N]) -> Result<[u32; N], InputError> {
        let (mut words, mut values) = (self.words(), [0; N]);
        for (value, (name, limit)) in values.iter_mut().zip(fields) {
            let word = words.next().ok_or_else(|| self.error_at_end(format!("{name} is missing")))?;
            *value = word.number(name, limit.into())? as u32;
        }
        match words.next() {
            Some(extra) => {
                let names = fields.map(|(name, _)| name).join(" and ");
                Err(extra.error(format!("this line should hold only {names}")))
            }
            None => Ok(values),
        }
    }

    /// An error just past the last word, for something missing.
    pub fn error_at_end(self, cause: impl Into<String>) -> InputError {
        self.error(self.text.trim_end().chars().count() + 1, cause)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    line: Line<'a>,
    /// A slice of the line's text.
    text: &'a str,
}

impl<'a> Word<'a> {
    pub fn text(self) -> &'a str {
        self.text
    }

    pub fn is_number(self) -> bool {
        self.text.bytes().all(|byte| byte.is_ascii_digit())
    }

    /// The word as a whole number of at most `limit`. `what` names it in an error, as in "the width".
    pub fn number(self, what: &str, limit: u64) -> Result<u64, InputError> {
        if !self.is_number() {
            return Err(self.error(format!("{what} must be a whole number, not `{}`", self.excerpt())));
        }
        match self.text.parse() {
            Ok(number) if number <= limit => Ok(number),
            _ => Err(self.error(format!("{what} is {}, above the limit of {limit}", self.excerpt()))),
        }
    }

    /// The word, cut to a length that fits in a message.
    pub fn excerpt(self) -> String {
        match self.text.char_indices().nth(24) {
            Some((end, _)) => format!("{}…", &self.text[..end]),
            None => self.text.to_owned(),
        }
    }

    pub fn error(self, cause: impl Into<String>) -> InputError {
        let offset = self.text.as_ptr().addr() - self.line.text.as_ptr().addr();
        self.line.error(self.line.text[..offset].chars().count() + 1, cause)
    }
}
