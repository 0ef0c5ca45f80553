//! A whole game: reading, building, solving and checking.

use std::io;

use gridwright_base::{Grid, Size};
use gridwright_town::{self as inner, Level, MAX_ITEMS, MAX_SIDE, format};

use super::position::fault;
use super::{Algorithm, Evaluation, Move, Points, Position, Solution};
use crate::{Error, Fault, Input, Limits};

/// A starting board, the whole queue, the items and the point table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub(crate) inner: inner::Game,
}

impl Game {
    /// A game under the contest's points. `board` holds rows of levels, with 0 for an empty cell.
    pub fn new(board: &[impl AsRef<[u8]>], queue: &[u8], stars: u32, bombs: u32) -> Result<Self, Error> {
        let columns = board.first().map_or(0, |row| row.as_ref().len());
        let size = size(board.len(), columns)?;
        if let Some(row) = board.iter().position(|row| row.as_ref().len() != columns) {
            return Err(Error::argument(format!("row {row} of the board is not as long as row 0")));
        }
        check_counts(queue.len(), stars, bombs)?;
        let building = |&number: &u8| (number != 0).then(|| level(number)).transpose();
        let cells = board.iter().flat_map(AsRef::as_ref).map(building).collect::<Result<_, _>>()?;
        let queue = queue.iter().copied().map(level).collect::<Result<_, _>>()?;
        let points = Points::CONTEST;
        Ok(Self { inner: inner::Game { board: Grid::new(size, cells), stars, bombs, queue, points } })
    }

    /// Reads a game in the contest's format, under the contest's points.
    pub fn read(input: Input) -> Result<Self, Error> {
        input.parse(format::read_game).map(|inner| Self { inner })
    }

    /// Writes the game in the contest's format, which has no place for the point table.
    pub fn write(&self, mut out: impl io::Write) -> io::Result<()> {
        out.write_all(format::game_text(&self.inner).as_bytes())
    }

    /// The same game under another point table.
    #[must_use]
    pub fn with_points(mut self, points: Points) -> Self {
        self.inner.points = points;
        self
    }

    /// The point table.
    pub fn points(&self) -> Points {
        self.inner.points
    }

    /// The position before any move, which shows the board, the queue and the items.
    pub fn start(&self) -> Position<'_> {
        Position { inner: self.inner.start(), moves: 0 }
    }

    /// Searches for the plan with the highest score, until it has a proof or meets a limit.
    /// There always is a plan, if only the empty one.
    pub fn solve(&self, options: &Options, limits: &Limits) -> Solution {
        Solution { inner: inner::solve(&self.inner, &options.inner, &limits.resolve()), certificate: None }
    }

    /// No plan scores more. It takes no search, so a solution's bound may be lower.
    pub fn score_bound(&self) -> i64 {
        inner::bound::upper_bound(&self.inner).score
    }

    /// The score of a legal plan, or its first illegal move.
    pub fn check(&self, plan: &[Move]) -> Result<i64, Fault> {
        self.inner.replay(plan).map(|end| end.score()).map_err(fault)
    }
}

pub(super) fn size(rows: usize, columns: usize) -> Result<Size, Error> {
    match [rows, columns].iter().all(|side| (1..=MAX_SIDE.into()).contains(side)) {
        true => Ok(Size::new(rows as u16, columns as u16)),
        false => Err(Error::argument(format!(
            "the board is {rows} × {columns}, outside the limit of 1 to {MAX_SIDE} a side"
        ))),
    }
}

pub(super) fn check_counts(queue: usize, stars: u32, bombs: u32) -> Result<(), Error> {
    let counts = [("queue entries", queue), ("stars", stars as usize), ("bombs", bombs as usize)];
    match counts.into_iter().find(|&(_, count)| count > MAX_ITEMS as usize) {
        Some((what, count)) => {
            Err(Error::argument(format!("{count} {what} are above the limit of {MAX_ITEMS}")))
        }
        None => Ok(()),
    }
}

fn level(number: u8) -> Result<Level, Error> {
    Level::new(number).ok_or_else(|| Error::argument(format!("a level is from 1 to 9, not {number}")))
}

/// How to search a game: by default with `auto`, from no plan.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    inner: inner::Options,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the method of search.
    pub fn algorithm(mut self, algorithm: Algorithm) -> Self {
        self.inner.algorithm = algorithm;
        self
    }

    /// Sets how positions are judged.
    pub fn evaluation(mut self, evaluation: Evaluation) -> Self {
        self.inner.evaluation = evaluation;
        self
    }

    /// Starts from `plan`. The solution is no worse than any legal prefix of it.
    pub fn improve(mut self, plan: Vec<Move>) -> Self {
        self.inner.start = plan;
        self
    }
}
