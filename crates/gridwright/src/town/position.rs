//! Playing a game move by move.

use gridwright_town::{self as inner, Level};

use super::Move;
use crate::{Cell, Fault};

/// A game under way. [`Game::start`](super::Game::start) gives the first.
#[derive(Clone, Debug)]
pub struct Position<'a> {
    pub(super) inner: inner::Position<'a>,
    pub(super) moves: usize,
}

/// What one move did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effect {
    /// The level built, before any merge, or the level bombed.
    pub level: u8,
    /// The chain of merges, lowest first.
    pub merges: Vec<Merge>,
    /// The change in the score.
    pub points: i64,
}

/// One merge of a chain.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Merge {
    /// The level of the buildings that vanished.
    pub level: u8,
    /// Their cells, apart from the one played.
    pub cells: Vec<Cell>,
}

impl Position<'_> {
    /// The rows of levels, with 0 for an empty cell.
    pub fn board(&self) -> Vec<Vec<u8>> {
        let levels = |row: &[Option<Level>]| row.iter().map(|cell| cell.map_or(0, Level::get)).collect();
        self.inner.board().rows().map(levels).collect()
    }

    /// The levels still to come.
    pub fn queue(&self) -> impl ExactSizeIterator<Item = u8> {
        self.inner.queue().iter().map(|level| level.get())
    }

    /// The stars left.
    pub fn stars(&self) -> u32 {
        self.inner.stars()
    }

    /// The bombs left.
    pub fn bombs(&self) -> u32 {
        self.inner.bombs()
    }

    /// The score so far.
    pub fn score(&self) -> i64 {
        self.inner.score()
    }

    /// Every move that may be played now.
    pub fn legal_moves(&self) -> impl Iterator<Item = Move> {
        self.inner.legal_moves()
    }

    /// Plays a move. An illegal one changes nothing.
    pub fn play(&mut self, played: Move) -> Result<Effect, Fault> {
        let refuse = |why| fault(inner::Fault { index: self.moves, played, why });
        let inner::Effect { level, merges, points } = self.inner.play(played).map_err(refuse)?;
        self.moves += 1;
        let merges = merges.into_iter().map(|merge| Merge { level: merge.level.get(), cells: merge.cells });
        Ok(Effect { level: level.get(), merges: merges.collect(), points })
    }
}

pub(super) fn fault(fault: inner::Fault) -> Fault {
    Fault { message: fault.to_string(), step: Some(fault.index + 1) }
}
