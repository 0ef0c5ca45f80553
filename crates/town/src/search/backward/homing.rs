//! How far a board is from laying the buildings that the game starts with.
//!
//! Each must be laid by splitting a higher one, and an arm reaches two steps. So one that lies more than two steps
//! a level from all higher buildings is lost, and a board can be dropped hundreds of tiles before it would die.

use super::placement::PlacementCost;
use super::scale::{HOPELESS, scaled};
use crate::board::Bits;
use crate::search::params::backward as params;

/// A level that will be laid more often than this reaches everywhere,
const AMPLE_CHANCES: u32 = 200;
/// and one that will be laid more often than this is in no hurry.
const UNHURRIED_CHANCES: u32 = 60;

impl<B: Bits> PlacementCost<B> {
    /// The cost of the starting buildings of `level` that `cells` lack. The arguments are those of [`Self::of_level`].
    #[inline(always)]
    pub fn homing(&self, level: usize, cells: &[B; 10], open: B, chances: u32, unlaid: &[u32; 10]) -> i64 {
        let missing = self.start[level] & !cells[level];
        if !missing.any() || chances > AMPLE_CHANCES {
            return 0;
        }
        // What the last board still lacks can be laid anywhere.
        let excused = (level..10).map(|above| unlaid[above] << (above - level)).sum::<u32>();
        let [strained, lost] = self.out_of_reach(level, cells).map(|far| far.count().saturating_sub(excused));
        if lost > 0 || missing.count() > chances + self.pairs[level].min(chances) {
            return HOPELESS;
        }
        let pull = if chances > UNHURRIED_CHANCES { 0 } else { self.distances(level, missing, open) };
        i64::from(strained) * scaled(params::STRAINED.get())
            + i64::from(pull) * scaled(params::HOMING.get()) / i64::from(chances)
    }

    /// The missing buildings of `level` that only the longest arms reach, and those that none does.
    #[inline(always)]
    fn out_of_reach(&self, level: usize, cells: &[B; 10]) -> [B; 2] {
        let loose = |level: usize| cells[level] & !self.start[level];
        let passable = (level..9).fold(self.floor, |open, level| open & !(cells[level] & self.start[level]));
        let step = |cells: B| (cells | self.layout.beside(cells)) & passable;
        let (mut near, mut far) = (B::NONE, B::NONE);
        for above in (level + 2..10).rev() {
            if far.any() || cells[above].any() {
                (near, far) = (step(near | loose(above)), step(step(far | loose(above))));
            }
        }
        let missing = self.start[level] & !cells[level];
        let (mut strained, mut lost) = (missing & !step(step(near)), missing & !step(step(far)));
        // A building of the next level has only one arm of this one to give.
        for parent in if strained.any() { loose(level + 1) } else { B::NONE }.each() {
            let (reach, sides) = (step(step(parent)), self.layout.beside(parent));
            if let Some(first) = (reach & lost).each().chain((reach & strained).each()).next() {
                let beside = self.layout.beside(first);
                let arm = first | if (first & sides).any() { beside | sides } else { beside & sides };
                (strained, lost) = (strained & !arm, lost & !arm);
            }
        }
        [strained, lost]
    }

    /// About twice the steps from each `missing` building to the nearest higher one, which is not in `open`.
    #[inline(always)]
    fn distances(&self, level: usize, missing: B, open: B) -> u32 {
        let mut reach =
            self.start[level + 1..].iter().fold(self.floor & !open, |higher, &home| higher & !home);
        let mut sum = 3 * missing.count() + (missing & reach).count();
        for step in 1..7 {
            reach = (reach | self.layout.beside(reach)) & self.floor;
            sum += (missing & !reach).count() * if step == 1 { 1 } else { 2 };
        }
        sum
    }
}

#[cfg(test)]
mod tests {
    use gridwright_base::text::Reader;

    use super::super::prefix::PlanPrefix;
    use super::super::target::Quota;
    use super::*;
    use crate::format::read_game;

    /// How many 3s of the line `start` are strained and lost on the line `now`.
    fn out_of_reach(start: &str, now: &str) -> [u32; 2] {
        let [start, now] = [start, now].map(|line| {
            let game = read_game(Reader::new(format!("1 9\n0 0\n{line}\n1\n1\n").as_bytes())).unwrap();
            PlacementCost::<u64>::new(&PlanPrefix::new(&[], &game.start(), false), &Quota::default())
        });
        start.out_of_reach(3, &now.start).map(u64::count_ones)
    }

    #[test]
    fn each_level_reaches_two_steps_and_the_last_has_one_arm() {
        let lines = ["...5.....", "....5....", ".....5...", "..4......", "...4....."];
        assert_eq!(lines.map(|now| out_of_reach("3........", now)), [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1]]);
        assert_eq!(out_of_reach("33.......", "..4......"), [0, 0]);
        assert_eq!(out_of_reach("3...3....", "..4......"), [1, 1]);
    }
}
