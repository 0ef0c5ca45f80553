//! The accounting of a descent: what is still to be taken back, and what may go to waste.
//!
//! At every level, the tiles that come (from the queue, by stars and by merges below) equal those that go:
//! into merges of three, onto the last board, or to waste. A tile is wasted by a bomb, or as the fourth or
//! fifth of a merge. Without spare tiles, every merge is of exactly three.

use crate::board::mass;

/// By level, but for the bombs. A star above level 1 makes one of the merges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Quota {
    pub merges: [u32; 10],
    pub stars: [u32; 10],
    /// The tiles that must be wasted, as they are or after merging.
    pub spare: [u32; 10],
    /// The bombs that may be used for that.
    pub bombs: u32,
}

impl Quota {
    /// The fewest merges that turn `tiles` and `stars` into `last_board`. `None` if they are too few.
    pub fn new(last_board: &[u32; 10], tiles: &[u32; 10], stars: [u32; 10], bombs: u32) -> Option<Self> {
        let mut quota = Self { stars, bombs, ..Self::default() };
        for level in (1..10).rev() {
            let (needed, given) = (last_board[level] + 3 * quota.merges[level], tiles[level] + stars[level]);
            if level > 1 {
                let by_stars = if level > 2 { stars[level - 1] } else { 0 };
                quota.merges[level - 1] = needed.saturating_sub(given).max(by_stars);
            }
            quota.spare[level] = (given + quota.merges[level - 1]).checked_sub(needed)?;
        }
        Some(quota)
    }

    /// How many merges of `level` are for tiles of the queue to set off.
    #[inline(always)]
    pub fn by_tiles(&self, level: usize) -> u32 {
        self.merges[level] - if level > 1 { self.stars[level] } else { 0 }
    }

    #[inline(always)]
    pub fn has_spare(&self) -> bool {
        self.spare != [0; 10]
    }

    pub fn spare_mass(&self) -> i64 {
        (1..10).map(|level| i64::from(self.spare[level]) * mass(level as u8)).sum()
    }

    /// The quota after `count` tiles of `level` are wasted: spare ones, or else ones made of lower spares.
    pub fn wasting(mut self, level: usize, mut count: u32) -> Option<Self> {
        for level in (1..=level).rev() {
            let taken = count.min(self.spare[level]);
            self.spare[level] -= taken;
            count -= taken;
            if count == 0 {
                return Some(self);
            }
            self.merges[level - 1] += count;
            count *= 3;
        }
        None
    }

    /// The quota after a tile's merge of `level` is taken back. If none was due, spare tiles make it, and a
    /// tile of the next level is spare in their place.
    #[inline(always)]
    pub fn merging(mut self, level: usize) -> Option<Self> {
        if self.by_tiles(level) > 0 {
            self.merges[level] -= 1;
            return Some(self);
        }
        self.spare[level + 1] += 1;
        if self.merges[level] == 0 { self.wasting(level, 3) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use gridwright_base::Random;

    use super::*;

    #[test]
    fn a_wasted_tile_is_accounted_as_one_more_on_the_last_board() {
        let (mut random, mut feasible) = (Random::new(1), 0);
        for _ in 0..2000 {
            let tiles = std::array::from_fn(|level| {
                if (1..5).contains(&level) { random.below(80 >> level) as u32 } else { 0 }
            });
            let mut last_board = [0; 10];
            last_board[random.between(2, 5)] = random.between(1, 2) as u32;
            let Some(quota) = Quota::new(&last_board, &tiles, [0; 10], 0) else { continue };
            let level = random.between(1, 5);
            last_board[level] += 1;
            assert_eq!(quota.wasting(level, 1), Quota::new(&last_board, &tiles, [0; 10], 0));
            feasible += u32::from(quota.wasting(level, 1).is_some());
        }
        assert!(feasible > 200);
    }
}
