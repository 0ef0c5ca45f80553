//! Goals that merge with buildings which stand already, or which earlier goals will leave.
//!
//! A building is designed from the top down. An arm that has or can use a standing building is completed by lower
//! goals, and then the level below is brought onto the cell. Whatever uses no standing building is one plain goal.

use gridwright_base::{Budget, Random};

use super::agenda::{Goal, MOST_GOALS, Scheduler};
use crate::board::{EMPTY, Spot, TOP, mass};
use crate::search::arms::{Arm, Survey, Unshared};
use crate::search::params::merges as params;

const NODES_TO_LIST_ARMS: u64 = 8;

impl Scheduler<'_> {
    /// Adds designs of `level` to the draft for as long as a sample of cells has one, the thriftiest first.
    pub fn add_merges(&mut self, level: u8, random: &mut Random, budget: &mut Budget) {
        while self.draft.len() < MOST_GOALS {
            let (mark, mut best) = (self.mark(), (0.0, Vec::new()));
            let parts = self.parts_of(level);
            for _ in 0..params::SAMPLES.get() * parts.len() {
                if self.try_merge(random.pick(&parts), level, random) {
                    let tiles =
                        mark.left.mass - self.left.mass + params::LEAST_MASS.get() * mass(level) as f64;
                    let rate = (self.left.worth - mark.left.worth) / tiles;
                    if rate > best.0 {
                        best = (rate, self.draft[mark.goals..].to_vec());
                    }
                }
                self.rewind(mark);
                if !self.pay(budget) {
                    return;
                }
            }
            if best.1.is_empty() {
                return;
            }
            best.1.into_iter().for_each(|goal| _ = self.add(goal, 1.0));
        }
    }

    /// The buildings beside an empty cell that a design of `level` could start from.
    fn parts_of(&mut self, level: u8) -> Vec<Spot> {
        self.nodes += self.board.levels().len() as u64 / 32;
        let (board, levels) = (&self.board, self.lowest.max(level - 2)..level);
        let is_reached = |&spot: &Spot| board.sides(spot).into_iter().any(|side| board.level(side) == EMPTY);
        board.spots().filter(|&spot| levels.contains(&board.level(spot))).filter(is_reached).collect()
    }

    /// Tries a design of `level` on a cell near the building on `part`.
    fn try_merge(&mut self, part: Spot, level: u8, random: &mut Random) -> bool {
        let mut spot = part;
        for _ in 0..random.between(1, 2 * usize::from(level - self.board.level(part))) {
            let side = random.pick(&self.board.sides(spot));
            spot = if self.board.level(side) <= TOP { side } else { spot };
        }
        let stars = random.pick(&[0, 1, 1, 2, 3]).min(self.left.stars);
        self.board.level(spot) == EMPTY && self.merge(spot, level, stars, random)
    }

    /// Brings `level` onto the empty `spot`, with the help of standing buildings if it can.
    fn bring(&mut self, spot: Spot, level: u8, stars: u32, random: &mut Random) -> bool {
        self.board.level(spot) == EMPTY
            && (self.merge(spot, level, stars, random)
                || self.add(Goal { spot, level, stars, ..Goal::default() }, 1.0))
    }

    /// As [`Self::bring`], but only by a design that uses a standing building.
    fn merge(&mut self, spot: Spot, level: u8, stars: u32, random: &mut Random) -> bool {
        if level <= self.lowest {
            return false;
        }
        let (mark, below) = (self.mark(), level - 1);
        // A star would take the higher merge, if the cell has one.
        let has_star = stars > 0 && self.board.star_level(spot) <= below;
        for arm in self.useful_arms(spot, below, stars, has_star, random) {
            let (mut stars_left, mut missing) = (stars - u32::from(has_star), arm.cells().count() as u32);
            let is_laid = arm.cells().all(|cell| {
                let own = stars_left.div_ceil(missing);
                (stars_left, missing) = (stars_left - own, missing - 1);
                self.bring(cell, below, own, random) && self.board.level(cell) == below
            });
            let is_merged = is_laid
                && self.board.outcome(spot, below) >= level
                && if has_star {
                    self.add(Goal { spot, level: below, stars: 1, ..Goal::default() }, 1.0)
                } else {
                    self.bring(spot, below, 0, random)
                };
            let is_plain = arm.cells().count() == 2 && self.draft.len() == mark.goals + 3;
            if is_merged && !is_plain {
                return true;
            }
            self.rewind(mark);
        }
        false
    }

    /// The few likeliest arms of `level` around `centre` that hold a standing building, or lie near lower ones.
    fn useful_arms(
        &mut self,
        centre: Spot,
        level: u8,
        stars: u32,
        has_star: bool,
        random: &mut Random,
    ) -> Vec<Arm> {
        self.nodes += NODES_TO_LIST_ARMS;
        let (board, chain, mut arms) =
            (&self.board, (level + 1).saturating_sub(self.arrival.high), Vec::new());
        let arms_of_tile = if stars > u32::from(has_star) { chain.min(1) } else { chain };
        let arms_of_centre = if has_star { 0 } else { chain };
        Survey { board, access: &Unshared, level, claims: true, bombs: false, arms_of_tile, arms_of_centre }
            .arms(centre, &mut arms);
        let parts_near = |spot: Spot| {
            let is_part = |&near: &Spot| level > self.lowest && board.level(near) == level - 1;
            let beyond = |side: Spot| if board.level(side) == EMPTY { board.sides(side) } else { [side; 4] };
            let halves = board.sides(spot).into_iter().flat_map(beyond).filter(is_part).count();
            halves.min(6) as i32
        };
        let at_centre = if has_star { 0 } else { parts_near(centre) };
        arms.retain_mut(|arm| {
            let parts = at_centre + arm.cells().map(parts_near).sum::<i32>();
            arm.drawback += random.below(params::NOISE.get()) as i32 - params::PART.get() as i32 * parts;
            parts > 0 || arm.cells().count() < 2
        });
        arms.sort_unstable_by_key(|arm| arm.drawback);
        arms.truncate(params::ARMS_TRIED.get());
        arms
    }
}
