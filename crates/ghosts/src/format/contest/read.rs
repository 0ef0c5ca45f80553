//! Reading a stream of cases, one at a time.

use gridwright_base::Size;
use gridwright_base::text::{InputError, Kind, Line, Reader};

use super::MAX_GHOSTS;
use super::drawing::Drawing;
use crate::{MAX_SIDE, Puzzle};

const HEADER_WANTED: &str = "a case must open with three numbers: width, height and ghosts";

/// The cases of a file, in order. A refusal is the last item.
pub struct Cases<'a> {
    pub(in crate::format) reader: Reader<'a>,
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
            self.reader.expect("cases in the contest's format", |kind| kind == Kind::Contest)?;
        }
        let Some(line) = self.reader.filled_line()? else { return Ok(None) };
        self.header_line = line.number;
        let Some((size, ghosts)) = header(line)? else { return Ok(None) };
        self.drawing.read(&mut self.reader, size)?;
        self.drawing.puzzle(size, ghosts).map(Some)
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

/// The size of a maze and its number of ghosts, or `None` for the terminator.
fn header(line: Line) -> Result<Option<(Size, usize)>, InputError> {
    if line.text.starts_with('#') {
        let cure = "is the header missing, or the height above it too small?";
        return Err(line.error(1, format!("{HEADER_WANTED}, but this is a row")).with_cure(cure));
    }
    let side = MAX_SIDE.into();
    let fields = [("the width", side), ("the height", side), ("the number of ghosts", MAX_GHOSTS as u32)];
    let numbers = line.numbers(fields).map_err(|error| error.with_cure(HEADER_WANTED))?;
    match numbers.iter().zip(fields).zip(line.words()).find(|((number, _), _)| **number == 0) {
        None => Ok(Some((Size::new(numbers[1] as u16, numbers[0] as u16), numbers[2] as usize))),
        Some(_) if numbers == [0; 3] => Ok(None),
        Some(((_, (what, _)), word)) => Err(word.error(format!("{what} must be at least 1"))),
    }
}
