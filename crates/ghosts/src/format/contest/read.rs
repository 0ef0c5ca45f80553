//! Reading a stream of cases, one at a time.

use gridwright_base::Size;
use gridwright_base::text::{InputError, Line, Reader};

use super::MAX_GHOSTS;
use super::drawing::Drawing;
use crate::{MAX_SIDE, Puzzle};

pub(in crate::format) const HEADER_WANTED: &str =
    "a case must open with three numbers: width, height and ghosts";

/// The cases of a file, in order. A refusal is the last item.
pub struct Cases<'a> {
    reader: Reader<'a>,
    drawing: Drawing,
    header_line: usize,
    ended: bool,
}

impl<'a> Cases<'a> {
    pub fn new(reader: Reader<'a>) -> Self {
        Self { reader, drawing: Drawing::default(), header_line: 0, ended: false }
    }

    /// The line, counted from 1, of the header last read.
    pub fn header_line(&self) -> usize {
        self.header_line
    }

    fn case(&mut self) -> Result<Option<Puzzle>, InputError> {
        if self.header_line == 0 {
            self.find_first_header()?;
        }
        let Some(line) = self.reader.filled_line()? else { return Ok(None) };
        self.header_line = line.number;
        let Some((size, ghosts)) = header(line)? else { return Ok(None) };
        self.drawing.read(&mut self.reader, size)?;
        self.drawing.puzzle(size, ghosts).map(Some)
    }

    /// Passes over a title, and turns away files of other kinds.
    fn find_first_header(&mut self) -> Result<(), InputError> {
        let mut may_be_title = true;
        while let Some(line) = self.reader.filled_line()? {
            if let Some(refusal) = foreign(line) {
                return Err(refusal);
            }
            if !(std::mem::take(&mut may_be_title) && is_title(line)) {
                self.reader.put_back();
                return Ok(());
            }
        }
        let cause = if may_be_title { "the file is empty" } else { "the file holds no case" };
        Err(self.reader.last_line().error(1, cause).with_cure(HEADER_WANTED))
    }
}

impl Iterator for Cases<'_> {
    type Item = Result<Puzzle, InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        let case = self.case().transpose();
        self.ended = !matches!(case, Some(Ok(_)));
        case
    }
}

pub(in crate::format) fn is_title(line: Line) -> bool {
    line.text.chars().any(|mark| mark.is_alphabetic() || !(mark.is_ascii() || mark.is_whitespace()))
        && !line.words().take(2).all(|word| word.is_number())
}

/// The refusal of a file whose first line belongs to another format.
fn foreign(line: Line) -> Option<InputError> {
    let (cause, cure) = match line.words().next()?.text().to_ascii_lowercase().as_str() {
        "type" | "height" | "version" if line.words().count() == 2 => {
            ("this looks like a MovingAI file", "use `gridwright ghosts solve --map MAP --scen SCENARIO`")
        }
        _ if line.words().all(|word| word.is_number()) && line.words().count() < 3 => {
            (HEADER_WANTED, "if this is a Triple Town game, use `gridwright town solve`")
        }
        _ => return None,
    };
    Some(line.error(1, cause).with_cure(cure))
}

/// The size of a maze and its number of ghosts, or `None` for the terminator.
fn header(line: Line) -> Result<Option<(Size, usize)>, InputError> {
    if line.text.starts_with('#') {
        let cure = "is the header missing, or the height above it too small?";
        return Err(line.error(1, format!("{HEADER_WANTED}, but this is a row")).with_cure(cure));
    }
    let side = u64::from(MAX_SIDE);
    let fields = [("the width", side), ("the height", side), ("the number of ghosts", MAX_GHOSTS as u64)];
    let mut words = line.words();
    let mut numbers = [0; 3];
    for (number, (what, limit)) in numbers.iter_mut().zip(fields) {
        *number = words.next().ok_or_else(|| line.error_at_end(HEADER_WANTED))?.number(what, limit)? as u16;
    }
    if let Some(surplus) = words.next() {
        return Err(surplus.error(format!("{HEADER_WANTED}, and nothing more")));
    }
    match numbers.iter().zip(fields).zip(line.words()).find(|((number, _), _)| **number == 0) {
        None => Ok(Some((Size::new(numbers[1], numbers[0]), usize::from(numbers[2])))),
        Some(_) if numbers == [0; 3] => Ok(None),
        Some(((_, (what, _)), word)) => Err(word.error(format!("{what} must be at least 1"))),
    }
}
