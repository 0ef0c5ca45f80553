//! The rows of one maze: gathered as they stand, then held against the header.

use std::ops::Range;

use gridwright_base::text::{InputError, Line, Reader};
use gridwright_base::{Cell, Grid, Size};

use crate::{Agent, MAX_SIDE, Maze, Puzzle};

/// One for each letter.
pub const MAX_GHOSTS: usize = 26;

/// Where each ghost's start, then each ghost's goal, was seen.
type Letters = [[Option<Cell>; MAX_GHOSTS]; 2];

/// The lines under a header. Its buffers serve case after case.
#[derive(Default)]
pub(super) struct Drawing {
    header_number: usize,
    header_text: String,
    text: String,
    /// The rows that are not blank, without their trailing spaces.
    rows: Vec<Row>,
    /// All lines under the header. A blank one is a gap, or a trimmed row of corridor.
    line_count: usize,
}

struct Row {
    number: usize,
    bytes: Range<usize>,
}

impl Drawing {
    /// Reads on from the header just read, up to the next one. A maze that its border closes ends at once, so
    /// that it is answered without waiting for more input.
    pub(super) fn read(&mut self, reader: &mut Reader, size: Size) -> Result<(), InputError> {
        self.header_number = reader.last_line().number;
        reader.last_line().text.clone_into(&mut self.header_text);
        self.text.clear();
        self.rows.clear();
        self.line_count = 0;
        while let Some(line) = reader.line()? {
            let text = line.text.trim_end();
            if text.trim_start().starts_with(|mark: char| mark.is_ascii_digit()) {
                reader.put_back();
                break;
            }
            self.line_count += 1;
            if text.is_empty() {
                continue;
            }
            let bytes = self.text.len()..self.text.len() + text.len();
            self.rows.push(Row { number: line.number, bytes });
            self.text.push_str(text);
            let is_closed = self.rows.len() == usize::from(size.rows) && self.is_bordered(size);
            if is_closed || self.rows.len() > usize::from(MAX_SIDE) {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn puzzle(&self, size: Size, ghosts: usize) -> Result<Puzzle, InputError> {
        self.check_shape(size).map_err(|error| self.exchanged(size).unwrap_or(error))?;
        // Blank lines count as rows from the top, as far as the drawn rows leave room.
        let last = self.lines().next_back().map_or(0, |line| line.number);
        let top = (self.header_number + 1).max((last + 1).saturating_sub(usize::from(size.rows)));
        let mut open = vec![true; size.area()];
        let mut letters: Letters = [[None; MAX_GHOSTS]; 2];
        for line in self.lines() {
            let row = line.number - top;
            let cells = &mut open[row * usize::from(size.columns)..];
            for (column, (mark, is_open)) in line.text.chars().zip(cells).enumerate() {
                *is_open = mark != '#';
                // Walls and corridor alternate at random, so one test that passes both is far quicker than two.
                if u32::from(mark) ^ (3 * u32::from(mark == '#')) != u32::from(' ') {
                    note(mark, Cell::new(row as u16, column as u16), ghosts, &mut letters)
                        .map_err(|cause| line.error(column + 1, cause))?;
                }
            }
        }
        let agents = (0..ghosts).map(|ghost| self.agent(&letters, ghost)).collect::<Result<_, _>>()?;
        Puzzle::new(Maze::new(Grid::new(size, open)), agents)
            .map_err(|invalid| self.header().error(1, invalid.to_string()))
    }

    fn agent(&self, letters: &Letters, ghost: usize) -> Result<Agent, InputError> {
        let name = char::from(b'a' + ghost as u8);
        let missing = |what, letter| {
            self.header().error(1, format!("the maze below has no {what} `{letter}` for ghost {name}"))
        };
        Ok(Agent {
            start: letters[0][ghost].ok_or_else(|| missing("start", name))?,
            goal: letters[1][ghost].ok_or_else(|| missing("goal", name.to_ascii_uppercase()))?,
        })
    }

    fn check_shape(&self, size: Size) -> Result<(), InputError> {
        let (width, height) = (usize::from(size.columns), usize::from(size.rows));
        let top = self.lines().next().unwrap_or(self.header());
        for line in self.lines() {
            if line.number - top.number >= height {
                return Err(line.error(1, format!("the maze has more rows than its height of {height}")));
            }
            if line.text.len() > width && length(line) > width {
                let cause = format!("this row has {} cells, but the width is {width}", length(line));
                return Err(line.error(width + 1, cause));
            }
        }
        if self.line_count < height {
            let cause = format!("the maze is cut short after {} of its {height} rows", self.line_count);
            return Err(self.lines().next_back().unwrap_or(top).error_at_end(cause));
        }
        let is_short =
            |line: &Line| line.text.len() < width || !line.text.is_ascii() && length(*line) < width;
        match self.lines().find(is_short) {
            Some(line) if self.is_bordered(size) => {
                let cause = format!("this row has {} cells, but the width is {width}", length(line));
                Err(line.error_at_end(cause).with_cure(match length(top) == width {
                    true => "runs of spaces were probably collapsed when it was copied: restore them",
                    false => "correct the width in the header",
                }))
            }
            _ => Ok(()),
        }
    }

    /// The refusal of a maze that would fit if its header's two sizes were exchanged.
    fn exchanged(&self, size: Size) -> Option<InputError> {
        let (width, height) = (self.lines().map(length).max()?, self.rows.len());
        let fits = width != height && (width, height) == (size.rows.into(), size.columns.into());
        fits.then(|| {
            let cause = format!("the maze has width {width} and height {height}: the two are exchanged");
            self.header().error(1, cause).with_cure("put the width first")
        })
    }

    /// Whether the rows fill the height and are walled in on all four sides.
    fn is_bordered(&self, size: Size) -> bool {
        let is_wall =
            |line: Option<Line>| line.is_some_and(|line| line.text.bytes().all(|mark| mark == b'#'));
        self.rows.len() == usize::from(size.rows)
            && is_wall(self.lines().next())
            && is_wall(self.lines().next_back())
            && self.lines().all(|line| line.text.starts_with('#') && line.text.ends_with('#'))
    }

    fn header(&self) -> Line<'_> {
        Line { number: self.header_number, text: &self.header_text }
    }

    fn lines(&self) -> impl DoubleEndedIterator<Item = Line<'_>> {
        self.rows.iter().map(|row| Line { number: row.number, text: &self.text[row.bytes.clone()] })
    }
}

fn length(line: Line) -> usize {
    line.text.chars().count()
}

/// Takes note of a mark that is neither `#` nor a plain space, or says what is wrong with it.
fn note(mark: char, cell: Cell, ghosts: usize, letters: &mut Letters) -> Result<(), String> {
    if matches!(mark, '.' | '\u{a0}' | '\u{2007}' | '\u{202f}' | '\u{3000}') {
        return Ok(());
    }
    if !mark.is_ascii_alphabetic() {
        return Err(format!("a maze holds only `#`, spaces and letters, not `{}`", mark.escape_debug()));
    }
    let ghost = usize::from(mark.to_ascii_lowercase() as u8 - b'a');
    if ghost >= ghosts {
        let last = char::from(b'a' + ghosts as u8 - 1);
        return Err(format!("the letter `{mark}` is surplus: the header's last ghost is `{last}`"));
    }
    let is_goal = mark.is_ascii_uppercase();
    match letters[usize::from(is_goal)][ghost].replace(cell) {
        Some(_) => Err(format!("the {} `{mark}` appears twice", if is_goal { "goal" } else { "start" })),
        None => Ok(()),
    }
}
