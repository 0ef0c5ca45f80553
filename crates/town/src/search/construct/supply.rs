//! What is left to plan with, and each goal's share of the stars and bombs.

use super::constraints::{Stock, Usage};
use super::levels::Levels;
use crate::board::TOP;
use crate::board::mass;

#[derive(Clone, Copy, Debug)]
pub(super) struct Supply {
    /// The levels that the queue is relied on for. None once it has run out.
    pub levels: Levels,
    /// The mass of its tiles that no step is waiting for yet.
    pub mass: i64,
    pub stars: u32,
    pub bombs: u32,
    /// The stars set aside for builders, by level.
    pub builders_stars: [u32; 10],
    /// By level, the tiles above `levels` that can be counted on and that no step is waiting for yet.
    pub rare: [u32; 10],
    /// The most merges that one move can set off.
    pub longest_chain: u8,
}

impl Supply {
    /// The items for one tile of `level`, if up to `sites` of them are to share what there is and a `bonus` of
    /// mass. `None` if there is not enough for one.
    pub fn allot(&self, level: u8, bonus: i64, sites: u32) -> Option<Stock> {
        if self.levels.is_empty() {
            return Some(Stock { stars: [u16::MAX; 10], ..Stock::default() });
        }
        let promised: i64 =
            (1..9).map(|level| i64::from(self.builders_stars[level]) * mass(level as u8)).sum();
        let (mut goals, mut too_many) = (0, sites.max(1) + 1);
        while goals + 1 < too_many {
            let count = goals.midpoint(too_many);
            match self.suffices(level, count, bonus + promised) {
                true => goals = count,
                false => too_many = count,
            }
        }
        (goals > 0).then(|| Stock {
            stars: self.spread(self.stars.div_ceil(goals), level, 1).map(|stars| stars as u16),
            bombs: (self.bombs.div_ceil(goals) + 2).min(self.bombs).min(1000) as u16,
            rare: self.rare.map(|count| count.min(u8::MAX.into()) as u8),
        })
    }

    /// Whether `count` tiles of `level` can be made, given a `bonus` of mass.
    pub fn suffices(&self, level: u8, count: u32, bonus: i64) -> bool {
        if self.levels.is_empty() {
            return u64::from(self.stars) >= u64::from(count) * ((1 << level) - 1);
        }
        // Above the reach of a chain, every merge takes a star.
        let starred_levels = level.saturating_sub(self.reach());
        let stars = self.spread(self.stars, level, count);
        let saved: i64 = (1..level).map(|level| i64::from(stars[usize::from(level)]) * mass(level)).sum();
        u64::from(self.stars) >= u64::from(count) * ((1 << starred_levels) - 1)
            && i64::from(count) * mass(level) - saved <= self.mass + bonus
    }

    /// The highest level that can be made without a star.
    pub fn reach(&self) -> u8 {
        let top = self.levels.highest();
        // Each level that a rare tile adds to the reach triples the chains that it has to start.
        let is_enough = |&level: &u8| i64::from(self.rare[usize::from(level)]) >= mass(level - top);
        (top + 1..TOP).rfind(is_enough).unwrap_or(top) + self.longest_chain
    }

    /// Hands `stars` to the merges of `count` tiles of `level`, from the top down, where each saves most.
    fn spread(&self, mut stars: u32, level: u8, count: u32) -> [u32; 10] {
        let (mut by_level, mut merges) = ([0; 10], count);
        for merged in (self.levels.highest()..level).rev() {
            by_level[usize::from(merged)] = stars.min(merges);
            stars -= stars.min(merges);
            merges *= 2;
        }
        by_level
    }

    pub fn affords(&self, usage: &Usage, reserve: i64) -> bool {
        usage.stars <= self.stars && (usage.mass == 0 || usage.mass + reserve <= self.mass)
    }

    pub fn pay(&mut self, usage: &Usage) {
        self.mass -= usage.mass;
        self.stars -= usage.stars;
        self.bombs -= usage.bombs;
        for (count, &left) in self.rare.iter_mut().zip(&usage.stock.rare).filter(|_| !self.levels.is_empty())
        {
            *count -= (*count).min(u8::MAX.into()) - u32::from(left);
        }
    }
}
