//! A whole game, as given.

use gridwright_base::Grid;

use super::{Level, Points};

pub const MAX_SIDE: u16 = 1000;
/// The limit on each of queue entries, stars and bombs.
pub const MAX_ITEMS: u32 = 10_000_000;

pub type Board = Grid<Option<Level>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub board: Board,
    pub stars: u32,
    pub bombs: u32,
    pub queue: Vec<Level>,
    pub points: Points,
}

impl Game {
    /// How many cells start without level 9, which is as good as a wall.
    pub(crate) fn room(&self) -> u32 {
        self.board.values().iter().filter(|&&cell| cell != Some(Level::TOP)).count() as u32
    }

    /// The most neighbours that a cell has, and so the most merges that one move can set off.
    pub fn most_neighbours(&self) -> u8 {
        let size = self.board.size();
        ((size.rows - 1).min(2) + (size.columns - 1).min(2)) as u8
    }
}
