//! What levels are worth, in points and in tiles.

use crate::Level;

/// How many tiles of level 1 merge into one of `level`.
#[inline]
pub(crate) fn mass(level: u8) -> i64 {
    [0, 1, 3, 9, 27, 81, 243, 729, 2187, 6561][usize::from(level)]
}

/// A point table by level number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Earnings {
    /// Entry `level`: the points of all levels up to it.
    sums: [i64; 10],
}

impl Earnings {
    pub fn new(points: crate::Points) -> Self {
        let mut sums = [0; 10];
        for level in Level::all() {
            sums[level.index()] = sums[level.index() - 1] + points.of(level);
        }
        Self { sums }
    }

    /// The points for building `level` and merging up to `outcome`.
    #[inline]
    pub fn of_chain(&self, level: u8, outcome: u8) -> i64 {
        self.sums[usize::from(outcome)] - self.sums[usize::from(level) - 1]
    }

    #[inline]
    pub fn bomb_cost(&self, level: u8) -> i64 {
        self.of_chain(level, level) / 2
    }
}
