//! Moves, what they do, and why one may be refused.

use std::fmt;

use gridwright_base::Cell;

use super::Level;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Action {
    /// Builds the queue's next level on an empty cell.
    Put,
    /// Builds the highest level that would merge on an empty cell, or level 1.
    Star,
    /// Removes a building.
    Bomb,
}

impl Action {
    pub const ALL: [Self; 3] = [Self::Put, Self::Star, Self::Bomb];

    /// The word for it in a plan file.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Put => "PUT",
            Self::Star => "STAR",
            Self::Bomb => "BOMBER",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Move {
    pub action: Action,
    pub cell: Cell,
}

/// The move as a line of a plan file, which counts from 1.
impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Cell { row, column } = self.cell;
        write!(out, "{} {} {}", self.action.keyword(), u32::from(row) + 1, u32::from(column) + 1)
    }
}

/// What one move did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effect {
    /// The level built, before any merge, or the level bombed.
    pub level: Level,
    /// The chain of merges, lowest first.
    pub merges: Vec<Merge>,
    /// The change in the score.
    pub points: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Merge {
    /// The level of the buildings that vanished.
    pub level: Level,
    /// Their cells, apart from the one played.
    pub cells: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Illegal {
    #[error("the cell is off the board")]
    OffBoard,
    #[error("the cell already holds a building of level {0}")]
    Occupied(Level),
    #[error("the cell is empty, so there is nothing to bomb")]
    NothingToBomb,
    #[error("the queue has run out")]
    QueueEmpty,
    #[error("no star is left")]
    NoStar,
    #[error("no bomb is left")]
    NoBomb,
}
