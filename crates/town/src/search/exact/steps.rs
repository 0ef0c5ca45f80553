//! Moves in a normal form: a build, together with the bombs that change it.
//!
//! A bomb that hits neither the cell of the next build nor a building that this build would merge can
//! wait until after the build, to the same effect. So some best plan has only bombs that cannot wait, and
//! the search never holds a board on which a bomb has just fallen.

use std::ops::ControlFlow;

use gridwright_base::Budget;

use crate::board::{EMPTY, Earnings, PaddedBoard, Spot};

/// What a step builds: a tile of the queue, by its level, or a star.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Piece {
    Tile(u8),
    Star,
}

pub(super) struct Step<'a> {
    pub spot: Spot,
    /// The level that stands there afterwards.
    pub outcome: u8,
    pub points: i64,
    /// The cell and level of each building that goes: first the bombed, then the merged.
    pub removed: &'a [(Spot, u8)],
    pub bombs: u32,
}

/// Lists the steps from the board in `board`, always in the same order.
pub(super) struct Stepper {
    pub board: PaddedBoard,
    spots: Vec<Spot>,
    earnings: Earnings,
    removed: Vec<(Spot, u8)>,
    /// Buildings whose bombing an earlier branch has covered.
    spared: Vec<bool>,
}

impl Stepper {
    pub fn new(game: &crate::Game) -> Self {
        let board = PaddedBoard::new(&game.board);
        Self {
            spots: board.spots().collect(),
            spared: vec![false; board.levels().len()],
            board,
            earnings: Earnings::new(game.points),
            removed: Vec::new(),
        }
    }

    pub fn for_each(
        &mut self,
        piece: Piece,
        bombs: u32,
        mut visit: impl FnMut(&Step) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for index in 0..self.spots.len() {
            let spot = self.spots[index];
            match self.board.level(spot) {
                EMPTY => self.build(piece, spot, bombs, &mut visit)?,
                _ if bombs > 0 => self.bomb_and_build(spot, piece, spot, bombs, &mut visit)?,
                _ => {}
            }
        }
        ControlFlow::Continue(())
    }

    fn bomb_and_build(
        &mut self,
        target: Spot,
        piece: Piece,
        spot: Spot,
        bombs: u32,
        visit: &mut impl FnMut(&Step) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let level = self.board.level(target);
        self.board.set(target, EMPTY);
        self.removed.push((target, level));
        let flow = self.build(piece, spot, bombs - 1, visit);
        self.removed.pop();
        self.board.set(target, level);
        flow
    }

    /// Visits the build as things stand, then with each of the buildings that it merges bombed first.
    fn build(
        &mut self,
        piece: Piece,
        spot: Spot,
        bombs: u32,
        visit: &mut impl FnMut(&Step) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let level = match piece {
            Piece::Tile(level) => level,
            Piece::Star => self.board.star_level(spot),
        };
        let bombed = self.removed.len();
        let cost: i64 = self.removed.iter().map(|&(_, level)| self.earnings.bomb_cost(level)).sum();
        let outcome = self.board.preview(spot, level, &mut self.removed);
        let points = self.earnings.of_chain(level, outcome) - cost;
        let mut flow = visit(&Step { spot, outcome, points, removed: &self.removed, bombs: bombed as u32 });
        if bombs > 0 && outcome > level {
            let mut targets = self.removed.split_off(bombed);
            targets.retain(|&(target, _)| !self.spared[target]);
            for &(target, _) in &targets {
                if flow.is_continue() {
                    flow = self.bomb_and_build(target, piece, spot, bombs, visit);
                }
                self.spared[target] = true;
            }
            targets.iter().for_each(|&(target, _)| self.spared[target] = false);
        }
        self.removed.truncate(bombed);
        flow
    }
}

/// Spends `nodes`, and ends a listing of steps if the budget has ended.
#[inline]
pub(super) fn spend(budget: &mut Budget, nodes: u64) -> ControlFlow<()> {
    if budget.spend(nodes) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}
