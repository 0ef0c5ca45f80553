//! Designs the moves that build one tile on one cell, by backtracking.
//!
//! A tile of level L lands on a cell when two tiles of level L - 1 stand beside it (an *arm*) and a third lands
//! on the cell itself. The recursion ends at a level that the queue supplies, or at a star. Higher arms are built
//! first, so every building lower than the arm in hand stood there before, and may be merged or bombed.
//!
//! Arms are tried in the order of the room that they leave. Where a level is scarce, the arrival cost is the better
//! *guide*: it avoids the places that only a tile of that level can fill.

use gridwright_base::Random;

use super::constraints::{Constraints, DesignStep, Usage};
use crate::Action;
use crate::board::mass;
use crate::board::{EMPTY, PaddedBoard, Spot};
use crate::search::arms::{Access, Arm, Survey};
use crate::search::arrival::{Arrival, IMPOSSIBLE};

/// The latest design, and buffers kept for their capacity.
pub(super) struct Designer {
    pub steps: Vec<DesignStep>,
    pub usage: Usage,
    /// Merges tried since it was last reset: the measure of work.
    pub tried: u64,
    edits: Vec<Edit>,
    arms: Vec<Arm>,
    random: Random,
}

#[derive(Clone, Copy)]
struct Edit {
    spot: u32,
    before: u8,
    after: u8,
}

/// A point in a design to go back to.
#[derive(Clone, Copy)]
struct Mark {
    steps: usize,
    edits: usize,
    usage: Usage,
}

/// A part of a design, set aside while others are tried.
struct Alternative {
    steps: Vec<DesignStep>,
    edits: Vec<Edit>,
    usage: Usage,
}

impl Designer {
    pub fn new(random: Random) -> Self {
        Self {
            steps: Vec::new(),
            usage: Usage::default(),
            tried: 0,
            edits: Vec::new(),
            arms: Vec::new(),
            random,
        }
    }

    /// Looks for steps that end by merging into `level` on the empty `spot`. The board is left as it was.
    pub fn design(
        &mut self,
        board: &mut PaddedBoard,
        access: &impl Access,
        constraints: &Constraints,
        guide: Option<&mut Arrival>,
        spot: Spot,
        level: u8,
    ) -> bool {
        self.steps.clear();
        self.usage = Usage { stock: constraints.stock, ..Usage::default() };
        let mut search = Search { out: self, board, access, constraints, guide, fuel: constraints.fuel };
        let found = search.has_room(spot, level, search.arms_needed(level)) && search.merge(spot, level);
        search.undo_edits(0);
        found
    }
}

struct Search<'a, A> {
    out: &'a mut Designer,
    board: &'a mut PaddedBoard,
    access: &'a A,
    constraints: &'a Constraints,
    guide: Option<&'a mut Arrival>,
    fuel: u32,
}

impl<A: Access> Search<'_, A> {
    /// Makes a tile of `level` arrive on the empty `spot`, which it leaves empty for the caller to settle.
    fn land(&mut self, spot: Spot, level: u8) -> bool {
        if self.constraints.supplied.contains(level) {
            if !self.merge_clutter(spot, level) {
                self.take_from_queue(spot, level);
            }
            return true;
        }
        match level {
            1 => self.constraints.supplied.is_empty() && self.play_star(spot, 1),
            _ => self.merge(spot, level) || self.take_rare(spot, level),
        }
    }

    fn take_rare(&mut self, spot: Spot, level: u8) -> bool {
        let left = &mut self.out.usage.stock.rare[usize::from(level)];
        let Some(fewer) = left.checked_sub(1) else { return false };
        *left = fewer;
        self.push(spot, level, Action::Put);
        true
    }

    fn take_from_queue(&mut self, spot: Spot, level: u8) {
        self.push(spot, level, Action::Put);
        self.out.usage.mass += mass(level);
        if self.guide.is_some() {
            let cost = self.arrival_cost(spot, level, 0);
            self.out.usage.cost = self.out.usage.cost.saturating_add(cost);
            self.out.usage.worth -= i64::from(cost);
        } else if self.constraints.prices.cramp > 0 {
            let free = self.board.sides(spot).into_iter().filter(|&side| self.is_free(side)).count();
            self.out.usage.worth -= self.constraints.prices.cramp >> (2 * free);
        }
    }

    /// Builds a level that the queue supplies, if that uses up lower buildings nearby.
    fn merge_clutter(&mut self, spot: Spot, level: u8) -> bool {
        let is_lower = |spot| (1..level).contains(&self.board.level(spot));
        let leads_to_lower =
            |side| is_lower(side) || self.is_free(side) && self.board.sides(side).into_iter().any(is_lower);
        if !self.constraints.claims || !self.board.sides(spot).into_iter().any(leads_to_lower) {
            return false;
        }
        let mark = self.mark();
        let gained = self.merge(spot, level) && self.out.usage.worth > mark.usage.worth;
        if !gained {
            self.rewind(mark);
        }
        gained
    }

    fn merge(&mut self, spot: Spot, level: u8) -> bool {
        if self.fuel == 0 {
            return false;
        }
        self.fuel -= 1;
        self.out.tried += 1;
        let first = self.out.arms.len();
        self.list_arms(spot, level - 1);
        let found = self.try_arms(first, spot, level - 1);
        self.out.arms.truncate(first);
        found
    }

    fn list_arms(&mut self, centre: Spot, level: u8) {
        let survey = Survey {
            board: self.board,
            access: self.access,
            level,
            claims: self.constraints.claims,
            bombs: self.out.usage.stock.bombs > 0,
            arms_of_tile: self.arms_needed(level),
            arms_of_centre: self.arms_after(centre, level),
        };
        let first = self.out.arms.len();
        survey.arms(centre, &mut self.out.arms);
        let mut noise = self.out.random.bits();
        for index in first..self.out.arms.len() {
            let cost =
                if self.guide.is_some() { self.cost_of_arm(self.out.arms[index], centre, level) } else { 0 };
            self.out.arms[index].drawback += (noise & 7) as i32 + cost as i32;
            noise = noise.rotate_right(3);
        }
    }

    /// What the guide expects `arm` to cost, with the tile that merges it.
    fn cost_of_arm(&mut self, arm: Arm, centre: Spot, level: u8) -> u32 {
        let (edits, stars) = (self.out.edits.len(), self.out.usage.stock.stars.map(usize::from));
        let (mut stars_below, mut cost) = (stars[..level.into()].iter().sum::<usize>(), 0);
        for spot in arm.cells() {
            cost += self.arrival_cost(spot, level, stars_below.div_ceil(2));
            stars_below /= 2;
            self.set(spot, level);
        }
        if stars[usize::from(level)] == 0 {
            cost += self.arrival_cost(centre, level, 0);
        }
        self.undo_edits(edits);
        cost
    }

    fn arrival_cost(&mut self, spot: Spot, level: u8, stars: usize) -> u32 {
        let found = self.guide.as_mut().and_then(|guide| guide.cost_on(self.board, spot, level, stars));
        found.map_or(IMPOSSIBLE, |(cost, _)| cost)
    }

    /// Keeps the best of the first few arms, from index `first` on, that can be built and merged.
    fn try_arms(&mut self, first: usize, centre: Spot, level: u8) -> bool {
        let mark = self.mark();
        let (mut wanted, mut patience) = (self.constraints.breadth, self.constraints.patience);
        let mut best: Option<Alternative> = None;
        while wanted > 0 && patience > 0 {
            let Some(arm) = self.take_best_arm(first) else { break };
            if !self.has_room_for(arm, centre, level) {
                continue;
            }
            if self.build_and_merge(arm, centre, level) {
                wanted -= 1;
                if best.as_ref().is_none_or(|best| self.out.usage.worth > best.usage.worth) {
                    if wanted == 0 {
                        return true;
                    }
                    best = Some(self.draft_since(mark));
                }
            } else {
                patience -= 1;
            }
            self.rewind(mark);
        }
        best.map(|draft| self.adopt(draft)).is_some()
    }

    fn take_best_arm(&mut self, first: usize) -> Option<Arm> {
        let arms = &mut self.out.arms;
        (first..arms.len()).min_by_key(|&index| arms[index].drawback).map(|index| arms.swap_remove(index))
    }

    fn build_and_merge(&mut self, arm: Arm, centre: Spot, level: u8) -> bool {
        let mut built = 0;
        for spot in arm.cells() {
            if !(self.vacate(spot) && self.land(spot, level)) {
                return false;
            }
            self.set(spot, level);
            built += 1;
        }
        let starred = self.out.usage.stock.stars[usize::from(level)] > 0 && self.play_star(centre, level);
        if !starred && !self.land(centre, level) {
            return false;
        }
        let taken = self.clear_group(centre, level);
        let usage = &mut self.out.usage;
        if starred {
            usage.stock.stars[usize::from(level)] -= 1;
        }
        usage.claimed += taken - built;
        usage.worth += i64::from(2 - built + u32::from(starred)) * 16 * mass(level);
        usage.worth += i64::from(taken - built) * self.constraints.prices.clearing;
        true
    }

    /// Empties `spot`, by a bomb if need be.
    fn vacate(&mut self, spot: Spot) -> bool {
        let level = self.board.level(spot);
        if level != EMPTY {
            let usage = &mut self.out.usage;
            let Some(bombs) = usage.stock.bombs.checked_sub(1) else { return false };
            usage.stock.bombs = bombs;
            usage.bombs += 1;
            usage.worth -= self.constraints.prices.bomb + 16 * mass(level);
            self.push(spot, level, Action::Bomb);
            self.set(spot, EMPTY);
        }
        true
    }

    fn play_star(&mut self, spot: Spot, level: u8) -> bool {
        let fits = self.board.star_level(spot) == level;
        if fits {
            self.push(spot, level, Action::Star);
            self.out.usage.stars += 1;
        }
        fits
    }

    /// Removes the buildings of `level` that connect to `centre`, and counts them.
    fn clear_group(&mut self, centre: Spot, level: u8) -> u32 {
        let first = self.out.edits.len();
        let (mut from, mut searched) = (Some(centre), first);
        while let Some(spot) = from {
            for side in self.board.sides(spot) {
                if self.board.level(side) == level {
                    self.set(side, EMPTY);
                }
            }
            from = self.out.edits.get(searched).map(|edit| edit.spot as Spot);
            searched += 1;
        }
        (self.out.edits.len() - first) as u32
    }

    /// The fewest merges between a tile of the queue and `level`.
    #[inline]
    fn shortest_chain(&self, level: u8) -> u8 {
        let common = self.constraints.supplied.highest_up_to(level).unwrap_or(1);
        let is_rare = |&rare: &u8| self.out.usage.stock.rare[usize::from(rare)] > 0;
        level - (common + 1..level + 1).rfind(is_rare).unwrap_or(common)
    }

    /// The fewest arms that make `level` on a cell of its own.
    fn arms_needed(&self, level: u8) -> u8 {
        let by_queue = self.shortest_chain(level);
        if self.out.usage.stock.stars[usize::from(level) - 1] > 0 { by_queue.min(1) } else { by_queue }
    }

    /// The fewest arms that `centre` needs after one of `level`. A star cannot start a chain: it would take the
    /// highest arm's level.
    fn arms_after(&self, centre: Spot, level: u8) -> u8 {
        let starred =
            self.out.usage.stock.stars[usize::from(level)] > 0 && self.board.star_level(centre) <= level;
        if starred { 0 } else { self.shortest_chain(level) }
    }

    /// A quick test that spares building an arm which leaves some cell too few ways out.
    fn has_room_for(&mut self, arm: Arm, centre: Spot, level: u8) -> bool {
        let (of_tile, of_centre) = (self.arms_needed(level), self.arms_after(centre, level));
        if of_tile.max(of_centre) == 0 {
            return true;
        }
        let edits = self.out.edits.len();
        let fits = arm.cells().all(|spot| {
            let fits = self.has_room(spot, level, of_tile);
            self.set(spot, level);
            fits
        });
        let fits = fits && self.has_room(centre, level, of_centre);
        self.undo_edits(edits);
        fits
    }

    /// Whether the neighbours of `spot` might hold that many arms below `level`. One that leads no further
    /// is half an arm.
    fn has_room(&self, spot: Spot, level: u8, arms: u8) -> bool {
        let usable = |spot| {
            self.is_free(spot) || self.constraints.claims && (1..level).contains(&self.board.level(spot))
        };
        let halves =
            |side| 1 + u8::from(self.board.sides(side).into_iter().any(|far| far != spot && usable(far)));
        self.board.sides(spot).into_iter().filter(|&side| usable(side)).map(halves).sum::<u8>() >= 2 * arms
    }

    #[inline]
    fn is_free(&self, spot: Spot) -> bool {
        self.board.level(spot) == EMPTY && self.access.allows(spot)
    }

    fn push(&mut self, spot: Spot, level: u8, action: Action) {
        self.out.steps.push(DesignStep { spot: spot as u32, level, action });
    }

    fn set(&mut self, spot: Spot, level: u8) {
        self.out.edits.push(Edit { spot: spot as u32, before: self.board.level(spot), after: level });
        self.board.set(spot, level);
    }

    fn mark(&self) -> Mark {
        Mark { steps: self.out.steps.len(), edits: self.out.edits.len(), usage: self.out.usage }
    }

    fn rewind(&mut self, mark: Mark) {
        self.undo_edits(mark.edits);
        self.out.steps.truncate(mark.steps);
        self.out.usage = mark.usage;
    }

    fn undo_edits(&mut self, keep: usize) {
        for edit in self.out.edits.drain(keep..).rev() {
            self.board.set(edit.spot as Spot, edit.before);
        }
    }

    fn draft_since(&self, mark: Mark) -> Alternative {
        let (steps, edits) = (self.out.steps[mark.steps..].to_vec(), self.out.edits[mark.edits..].to_vec());
        Alternative { steps, edits, usage: self.out.usage }
    }

    fn adopt(&mut self, draft: Alternative) {
        for edit in draft.edits {
            self.set(edit.spot as Spot, edit.after);
        }
        self.out.steps.extend(draft.steps);
        self.out.usage = draft.usage;
    }
}
