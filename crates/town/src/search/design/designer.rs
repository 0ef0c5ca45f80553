//! Designs a goal on the real board, by branch and bound with [`Difficulty`] as the estimate.
//!
//! A level lands on a cell when two of the level below stand beside it and a third lands on the cell itself.
//! The recursion ends at a star, at a building that stands already, or at a *slot*: a cell where a tile of the
//! queue's highest level must land, as it comes or made of lower ones. How that is done is left open.

use gridwright_base::Random;

use super::difficulty::{Difficulty, IMPOSSIBLE};
use super::shares::{Need, Share};
use crate::Action;
use crate::board::{EMPTY, PaddedBoard, Spot};
use crate::search::params::design as params;

/// One move of a design. A `Put` stands for a slot.
#[derive(Clone, Copy, Debug)]
pub struct Landing {
    pub spot: Spot,
    pub action: Action,
    pub level: u8,
}

/// One way to make a merge, with the estimate of its difficulty.
struct Choice {
    estimate: u32,
    noise: u64,
    arm: [Spot; 2],
    share: Share,
    /// The part of the estimate that is for slots beyond the fewest.
    detour: u32,
}

pub struct Designer<'a> {
    difficulty: &'a Difficulty,
    /// As the landings leave it.
    board: &'a mut PaddedBoard,
    landings: Vec<Landing>,
    /// Each cell that has changed, and what it held.
    edits: Vec<(Spot, u8)>,
    /// How many more merges may be tried for the goal.
    fuel: u32,
    pub nodes: u64,
    random: Random,
}

impl<'a> Designer<'a> {
    pub fn new(difficulty: &'a Difficulty, board: &'a mut PaddedBoard, random: Random) -> Self {
        Self { difficulty, board, landings: Vec::new(), edits: Vec::new(), fuel: 0, nodes: 0, random }
    }

    /// Adds the landings that leave `need` on `spot`, and returns their difficulty. It is at most `limit`.
    pub fn add(&mut self, spot: Spot, need: Need, limit: u32) -> Option<u32> {
        self.fuel = params::MERGES_TRIED_A_SLOT.get() * self.difficulty.shares.slots(need)?;
        if self.board.level(spot) != EMPTY {
            return None;
        }
        self.land(spot, need, need.level, limit.min(IMPOSSIBLE - 1))
    }

    /// Puts the board back as it was, and returns the landings.
    pub fn withdraw(mut self) -> Vec<Landing> {
        let landings = std::mem::take(&mut self.landings);
        self.rewind((0, 0));
        landings
    }

    /// Lands `need` on the empty `spot`, where it must merge on to `outcome`. A failure changes nothing.
    fn land(&mut self, spot: Spot, need: Need, outcome: u8, mut limit: u32) -> Option<u32> {
        if self.board.outcome(spot, need.level) != outcome {
            return None;
        }
        if need.level <= self.difficulty.slot_level {
            let difficulty = self.difficulty.on_board(self.board, spot, need);
            if difficulty > limit {
                return None;
            }
            self.play(Landing { spot, action: Action::Put, level: need.level });
            return Some(difficulty);
        }
        let (mark, mut best) = ((self.landings.len(), self.edits.len()), None);
        let mut tries = params::ARMS_TRIED.get();
        for choice in self.choices(spot, need) {
            if choice.estimate > limit || tries == 0 || self.fuel == 0 {
                break;
            }
            (tries, self.fuel) = (tries - 1, self.fuel - 1);
            if let Some(found) = self.merge(spot, &choice, outcome, limit) {
                // Only a clear gain is worth the search, since the estimates are always a little low.
                if found <= choice.estimate + choice.estimate / 8 {
                    return Some(found);
                }
                best = Some((found, self.landings[mark.0..].to_vec()));
                (limit, tries) = (found - 1 - found / 16, tries.min(2));
            }
            self.rewind(mark);
        }
        let (found, landings) = best?;
        landings.into_iter().for_each(|landing| self.play(landing));
        Some(found)
    }

    fn merge(&mut self, spot: Spot, choice: &Choice, outcome: u8, limit: u32) -> Option<u32> {
        let (level, mut sum) = (choice.share.arm[0].level, choice.detour);
        for (cell, part) in choice.arm.into_iter().zip(choice.share.arm) {
            if self.board.level(cell) == EMPTY {
                sum += self.land(cell, part, level, limit - sum)?;
            }
        }
        if let Some(centre) = choice.share.centre {
            return Some(sum + self.land(spot, centre, outcome, limit - sum)?);
        }
        if self.board.star_level(spot) != level {
            return None;
        }
        self.play(Landing { spot, action: Action::Star, level });
        Some(sum)
    }

    /// The ways to merge `need` on `spot`, the easiest first.
    fn choices(&mut self, spot: Spot, need: Need) -> Vec<Choice> {
        let (level, difficulty, mut choices) = (need.level - 1, self.difficulty, Vec::new());
        let shares = difficulty.shares.of(need);
        for arm in self.arms(spot, level) {
            let before = arm.map(|cell| self.board.level(cell));
            for &share in shares {
                let detour = difficulty.of_more_slots(share.slots, shares[0].slots);
                let mut estimate = detour;
                for (cell, part) in arm.into_iter().zip(share.arm) {
                    if self.board.level(cell) == EMPTY {
                        let is_quiet = self.board.outcome(cell, level) == level;
                        estimate +=
                            if is_quiet { difficulty.on_board(self.board, cell, part) } else { IMPOSSIBLE };
                        self.board.set(cell, level);
                    }
                }
                estimate += share.centre.map_or(0, |centre| difficulty.on_board(self.board, spot, centre));
                arm.into_iter().zip(before).for_each(|(cell, level)| self.board.set(cell, level));
                if estimate < IMPOSSIBLE {
                    choices.push(Choice { estimate, noise: self.random.bits(), arm, share, detour });
                }
                self.nodes += 2;
            }
        }
        choices.sort_unstable_by_key(|choice| (choice.estimate, choice.noise));
        choices
    }

    /// The pairs of cells that are empty or hold `level`, and would merge with `spot`, in both orders.
    fn arms(&self, spot: Spot, level: u8) -> Vec<[Spot; 2]> {
        let is_usable = |&cell: &Spot| cell != spot && [EMPTY, level].contains(&self.board.level(cell));
        let sides = |cell| self.board.sides(cell).into_iter().filter(is_usable);
        let mut arms = Vec::new();
        for side in sides(spot) {
            arms.extend(sides(side).flat_map(|beyond| [[side, beyond], [beyond, side]]));
            arms.extend(sides(spot).filter(|&other| other != side).map(|other| [side, other]));
        }
        arms
    }

    fn play(&mut self, landing: Landing) {
        let Landing { spot, level, .. } = landing;
        self.edits.push((spot, self.board.level(spot)));
        self.board.build(spot, level, |cell, level| self.edits.push((cell, level)));
        self.landings.push(landing);
    }

    fn rewind(&mut self, (landings, edits): (usize, usize)) {
        self.landings.truncate(landings);
        self.edits.drain(edits..).rev().for_each(|(spot, level)| self.board.set(spot, level));
    }
}
