//! Reading a stream line by line, holding little more than a line of it.

use std::io::{ErrorKind, Read};
use std::ops::Range;

use encoding_rs::{Decoder, UTF_8};

use super::{InputError, Line};

pub const MAX_FILE_BYTES: u64 = 256 << 20;

const CHUNK_BYTES: usize = 16 << 10;
const CONTROL_Z: char = '\x1a';

/// Lines of text in UTF-8, or in UTF-16 with a byte-order mark, ended by LF, CRLF or CR.
pub struct Reader<'a> {
    source: Box<dyn Read + Send + 'a>,
    decoder: Decoder,
    bytes_read: u64,
    ended: bool,
    /// What has been decoded, from the last line on.
    text: String,
    cursor: Cursor,
    is_looking_ahead: bool,
}

#[derive(Clone, Default)]
struct Cursor {
    /// The last line, without its ending.
    line: Range<usize>,
    number: usize,
    /// Just past the first character of that ending.
    next: usize,
    held_back: bool,
}

impl<'a> Reader<'a> {
    pub fn new(source: impl Read + Send + 'a) -> Self {
        Self {
            source: Box::new(source),
            decoder: UTF_8.new_decoder(),
            bytes_read: 0,
            ended: false,
            text: String::new(),
            cursor: Cursor::default(),
            is_looking_ahead: false,
        }
    }

    /// The next line, or `None` at the end.
    pub fn line(&mut self) -> Result<Option<Line<'_>>, InputError> {
        Ok(self.advance()?.then(|| self.last_line()))
    }

    /// The next line that is not blank, or `None` at the end.
    pub fn filled_line(&mut self) -> Result<Option<Line<'_>>, InputError> {
        while self.advance()? {
            if !self.last_line().is_blank() {
                return Ok(Some(self.last_line()));
            }
        }
        Ok(None)
    }

    /// The next line that is not blank. `what` says what it must hold.
    pub fn required_line(&mut self, what: impl std::fmt::Display) -> Result<Line<'_>, InputError> {
        match self.filled_line()? {
            Some(_) => Ok(self.last_line()),
            None => Err(self.last_line().error_at_end(format!("the file ends before {what}"))),
        }
    }

    /// Makes the line just returned the next one again.
    pub fn put_back(&mut self) {
        self.cursor.held_back = true;
    }

    /// The line most recently returned: the place to blame when a file is cut short.
    pub fn last_line(&self) -> Line<'_> {
        Line { number: self.cursor.number.max(1), text: &self.text[self.cursor.line.clone()] }
    }

    /// Runs `look`, and leaves the lines that it took to be read again.
    pub fn look_ahead<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        let before = (self.cursor.clone(), std::mem::replace(&mut self.is_looking_ahead, true));
        let seen = look(self);
        (self.cursor, self.is_looking_ahead) = before;
        seen
    }

    fn advance(&mut self) -> Result<bool, InputError> {
        if std::mem::take(&mut self.cursor.held_back) {
            return Ok(true);
        }
        let mut searched = 0;
        loop {
            let (before, rest) = self.text.split_at(self.cursor.next);
            if before.ends_with('\r') && rest.starts_with('\n') {
                self.cursor.next += 1;
                continue;
            }
            let ending = rest.as_bytes()[searched..].iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            if ending.is_none() && !self.ended {
                searched = rest.len();
                self.refill()?;
                continue;
            }
            let whole = &rest[..ending.map_or(rest.len(), |ending| searched + ending)];
            // Joining files leaves a byte-order mark at the start of any line, not only the first.
            let unmarked = whole.trim_start_matches('\u{feff}');
            let (start, length) =
                (before.len() + whole.len() - unmarked.len(), unmarked.trim_end_matches(CONTROL_Z).len());
            if ending.is_none() && length == 0 {
                return Ok(false);
            }
            self.cursor.next += whole.len() + usize::from(ending.is_some());
            self.cursor.line = start..start + length;
            self.cursor.number += 1;
            return Ok(true);
        }
    }

    fn refill(&mut self) -> Result<(), InputError> {
        if !self.is_looking_ahead {
            let Cursor { line, next, .. } = &mut self.cursor;
            self.text.drain(..line.start);
            (*next, *line) = (*next - line.start, 0..line.len());
        }
        let mut bytes = [0; CHUNK_BYTES];
        let count = match self.source.read(&mut bytes) {
            Ok(count) => count,
            Err(cause) if cause.kind() == ErrorKind::Interrupted => return Ok(()),
            Err(cause) => return Err(self.failure(format!("the file cannot be read: {cause}"))),
        };
        self.bytes_read += count as u64;
        if self.bytes_read > MAX_FILE_BYTES {
            return Err(self.failure(format!("the file is above the limit of {} MiB", MAX_FILE_BYTES >> 20)));
        }
        self.ended = count == 0;
        let mut decoded = String::with_capacity(self.decoder.max_utf8_buffer_length(count).unwrap_or(0));
        let _ = self.decoder.decode_to_string(&bytes[..count], &mut decoded, self.ended);
        self.text.push_str(&decoded);
        Ok(())
    }

    fn failure(&self, cause: String) -> InputError {
        Line { number: self.cursor.number + 1, text: "" }.error(1, cause)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Yields one byte a call, as a slow pipe may.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }

    fn lines(mut reader: Reader) -> Vec<String> {
        std::iter::from_fn(|| reader.line().unwrap().map(|line| line.text.to_owned())).collect()
    }

    #[test]
    fn every_way_of_saving_gives_the_same_lines() {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        let files: [Vec<u8>; 7] = [
            "1 2\n\na\u{a0}b\n".into(),
            "1 2\r\n\r\na\u{a0}b".into(),
            "1 2\r\ra\u{a0}b\r".into(),
            "\u{feff}1 2\n\na\u{a0}b\n\x1a".into(),
            "1 2\n\na\u{a0}b\x1a".into(),
            utf16("\u{feff}1 2\r\n\r\na\u{a0}b\r\n", u16::to_le_bytes),
            utf16("\u{feff}1 2\n\na\u{a0}b\n", u16::to_be_bytes),
        ];
        for file in &files {
            assert_eq!(lines(Reader::new(&file[..])), ["1 2", "", "a\u{a0}b"], "{file:?}");
            assert_eq!(lines(Reader::new(Trickle(file))), ["1 2", "", "a\u{a0}b"], "{file:?}");
        }
    }

    #[test]
    fn looking_ahead_takes_nothing() {
        let file = "line\r\n".repeat(CHUNK_BYTES);
        let mut reader = Reader::new(file.as_bytes());
        reader.line().unwrap();
        reader.put_back();
        reader.look_ahead(|reader| while reader.line().unwrap().is_some() {});
        assert_eq!(reader.line().unwrap().unwrap().number, 1);
        assert_eq!(lines(reader), vec!["line"; CHUNK_BYTES - 1]);
    }

    #[test]
    fn an_error_on_a_line_in_another_encoding_says_so() {
        let mut reader = Reader::new(&b"7\xa04\n"[..]);
        assert!(reader.line().unwrap().unwrap().error(1, "bad").cause.contains("UTF-8"));
    }

    #[test]
    fn an_error_knows_its_line_and_column() {
        let mut reader = Reader::new("\n7\u{3000}99\n".as_bytes());
        let word = reader.filled_line().unwrap().unwrap().words().nth(1).unwrap();
        let error = word.number("the width", 16).unwrap_err();
        assert_eq!(error.to_string(), "line 2, column 3: the width is 99, above the limit of 16");
    }
}
