//! Packs more goals onto a board that is too small for its queue, by local search on their cells and their order.
//!
//! A goal needs room only while it is built, so it is enough that each has a design clear of the goals before it.
//! A change puts one goal on a cell at some point in the order, and evicts the later ones whose designs used that
//! cell and that find no other. It is kept if it loses no goal, and now and then if it loses one.

use gridwright_base::{Budget, Random};

use super::constraints::Constraints;
use super::design::Designer;
use super::levels::Levels;
use crate::board::{EMPTY, PaddedBoard, Spot};
use crate::search::arms::Access;
use crate::search::params::construct as params;

/// A design stays within this distance of its goal, so that its cells fit in one word.
const RADIUS: isize = 4;
/// The turn of a cell that has no goal.
const NEVER: u64 = u64::MAX;

#[derive(Clone, Copy)]
struct Goal {
    /// Goals are built in the order of their turns.
    turn: u64,
    /// The cells that its design uses, a bit for each of `GoalPacking::offsets`.
    footprint: u64,
}

const NO_GOAL: Goal = Goal { turn: NEVER, footprint: 0 };

pub(super) struct GoalPacking {
    board: PaddedBoard,
    level: u8,
    constraints: Constraints,
    /// The empty cells, in the order that lower goals take them.
    cells: Vec<u32>,
    goals: Vec<Goal>,
    /// From a cell to those within [`RADIUS`], the nearest first.
    offsets: Vec<isize>,
    /// The index of each of `offsets`, by its distance from the least.
    bits: Vec<Option<u8>>,
    /// What the change on trial has overwritten.
    undo: Vec<(Spot, Goal)>,
    designer: Designer,
    random: Random,
}

/// The cells near `centre` that are still empty at `turn`.
struct Before<'a> {
    goals: &'a [Goal],
    bits: &'a [Option<u8>],
    centre: Spot,
    turn: u64,
}

impl Before<'_> {
    #[inline]
    fn bit(&self, spot: Spot) -> Option<u8> {
        *self.bits.get((spot + self.bits.len() / 2).wrapping_sub(self.centre))?
    }
}

impl Access for Before<'_> {
    #[inline]
    fn allows(&self, spot: Spot) -> bool {
        (self.goals[spot].turn > self.turn || spot == self.centre) && self.bit(spot).is_some()
    }

    #[inline]
    fn expects(&self, _: Spot, _: u8) -> bool {
        false
    }
}

impl GoalPacking {
    /// Starts with a goal of `level`, made of `tile`s, on each cell of `order` that it fits on.
    pub fn new(board: PaddedBoard, order: &[u32], tile: u8, level: u8, budget: &mut Budget) -> Self {
        let [above, ..] = board.sides(order[0] as Spot);
        let stride = (order[0] as Spot - above) as isize;
        let steps = (-RADIUS..=RADIUS).flat_map(|down| (-RADIUS..=RADIUS).map(move |right| (down, right)));
        let mut steps: Vec<_> = steps.filter(|(down, right)| down.abs() + right.abs() <= RADIUS).collect();
        steps.sort_by_key(|(down, right)| down.abs() + right.abs());
        let offsets: Vec<isize> = steps.into_iter().map(|(down, right)| down * stride + right).collect();
        let bit = |offset| offsets.iter().position(|&other| other == offset).map(|bit| bit as u8);
        let mut packing = Self {
            level,
            constraints: Constraints {
                supplied: Levels::span(tile, tile),
                breadth: 1,
                patience: 3,
                fuel: 120,
                ..Constraints::default()
            },
            cells: order.iter().copied().filter(|&spot| board.level(spot as Spot) == EMPTY).collect(),
            goals: vec![NO_GOAL; board.levels().len()],
            bits: (-RADIUS * stride..=RADIUS * stride).map(bit).collect(),
            offsets,
            board,
            undo: Vec::new(),
            designer: Designer::new(budget.random()),
            random: budget.random(),
        };
        for index in 0..packing.cells.len() {
            packing.place(packing.cells[index] as Spot, (index as u64 + 1) << 32);
            if !packing.pay(budget) {
                break;
            }
        }
        packing
    }

    /// The goals in their turn, then the other cells.
    pub fn order(&self) -> Vec<u32> {
        let mut order = self.cells.clone();
        order.sort_by_key(|&spot| self.goals[spot as Spot].turn);
        order
    }

    pub fn improve(&mut self, budget: &mut Budget) {
        // Spread the turns out again, so that there is room between any two.
        for (spot, turn) in self.order().into_iter().zip(1..) {
            let goal = &mut self.goals[spot as Spot];
            goal.turn = if goal.turn == NEVER { NEVER } else { turn << 32 };
        }
        let end = self.goals.iter().filter(|goal| goal.turn != NEVER).count() as u64 + 1;
        while !self.cells.is_empty() && self.pay(budget) {
            let spot = self.random.pick(&self.cells) as Spot;
            self.undo.clear();
            if !self.try_goal(spot, end << 32) {
                for (spot, goal) in self.undo.drain(..).rev() {
                    self.goals[spot] = goal;
                }
            }
        }
    }

    fn pay(&mut self, budget: &mut Budget) -> bool {
        budget.spend(3 + 5 * std::mem::take(&mut self.designer.tried))
    }

    /// Puts a goal on `spot` at a random turn before `end`. Says whether the goals that this costs are few enough.
    fn try_goal(&mut self, spot: Spot, end: u64) -> bool {
        let mut losses_left = 1 + i32::from(self.random.chance(params::CHANCE_OF_LOSS.get()));
        // A goal that needs every neighbour can never have another beside it.
        for cell in [spot].into_iter().chain(self.board.sides(spot)) {
            if self.goals[cell].turn != NEVER {
                losses_left -= 1;
                self.set(cell, NO_GOAL);
            }
        }
        let turn = self.random_turn(spot, end);
        if losses_left < 0 || !self.place(spot, turn) {
            return false;
        }
        for bit in 1..self.offsets.len() {
            let other = spot.wrapping_add_signed(-self.offsets[bit]);
            let Some(&goal) = self.goals.get(other) else { continue };
            if goal.footprint >> bit & 1 == 1 && goal.turn >= turn && !self.place(other, goal.turn) {
                self.set(other, NO_GOAL);
                losses_left -= 1;
                if losses_left < 0 {
                    return false;
                }
            }
        }
        true
    }

    /// A turn between those of two nearby goals, or just outside them.
    fn random_turn(&mut self, spot: Spot, end: u64) -> u64 {
        let nearby =
            self.offsets[..13].iter().filter_map(|&offset| self.goals.get(spot.wrapping_add_signed(offset)));
        let mut turns: Vec<u64> = nearby.map(|goal| goal.turn).filter(|&turn| turn != NEVER).collect();
        turns.extend([0, end]);
        turns.sort_unstable();
        let index = self.random.below(turns.len() - 1);
        turns[index] + self.random.bits() % (turns[index + 1] - turns[index] + 1)
    }

    /// Designs a goal for `spot` at `turn`, if it can.
    fn place(&mut self, spot: Spot, turn: u64) -> bool {
        let before = Before { goals: &self.goals, bits: &self.bits, centre: spot, turn };
        let found = self.designer.design(&mut self.board, &before, &self.constraints, None, spot, self.level);
        if found {
            let bits = self.designer.steps.iter().filter_map(|step| before.bit(step.spot as Spot));
            self.set(spot, Goal { turn, footprint: bits.fold(0, |footprint, bit| footprint | 1 << bit) });
        }
        found
    }

    fn set(&mut self, spot: Spot, goal: Goal) {
        self.undo.push((spot, std::mem::replace(&mut self.goals[spot], goal)));
    }
}
