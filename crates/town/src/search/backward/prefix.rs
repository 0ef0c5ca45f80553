//! The position that a descent must arrive at, and which of its buildings it gives up.
//!
//! A descent has to lay an arm on every building that it starts with. One that stands too awkwardly for that
//! is abandoned: it is bombed, or stays to the end as a wall.

use std::cmp::Reverse;

use gridwright_base::{Budget, Cell, Grid};

use super::target::Target;
use crate::bound::Restraint;
use crate::{Action, Board, Game, Level, Move, Position};

/// A descent usually arrives at this many starting buildings.
pub(super) const FEW_BUILDINGS: u32 = 6;

#[derive(Clone)]
pub(super) struct PlanPrefix {
    /// The moves that lead here, their score, and how many tiles they build.
    pub opening: Vec<Move>,
    pub score: i64,
    pub placed: usize,
    /// What is left to play, with level 9 in place of each abandoned building.
    pub game: Game,
    pub abandoned: Board,
    may_bomb: bool,
}

impl PlanPrefix {
    pub fn new(opening: &[Move], position: &Position, may_bomb: bool) -> Self {
        let size = position.board().size();
        let (game, abandoned) = (position.remainder(), Grid::filled(size, None));
        let (score, placed) = (position.score(), position.placed());
        let mut prefix = Self { opening: opening.to_vec(), score, placed, game, abandoned, may_bomb };
        // Three connected can be given but not built, so no backward move leads to them.
        for cell in size.cells() {
            if prefix.level(cell).is_some() && prefix.alike(cell).len() > 1 {
                prefix.abandon(cell);
            }
        }
        prefix
    }

    /// The cells of the buildings to arrive at.
    pub fn buildings(&self) -> Vec<Cell> {
        self.game.board.size().cells().filter(|&cell| self.level(cell).is_some()).collect()
    }

    /// Abandons buildings, from the lowest up, as long as counting still allows a score of `least`.
    pub fn shed(&mut self, least: i64, restraint: Restraint, budget: &mut Budget) {
        let (buildings, mut random) = (self.buildings(), budget.random());
        // One that stands far from all higher ones is the hardest to lay.
        let remoteness = |cell: Cell| {
            let higher = buildings.iter().filter(|&&other| self.level(other) > self.level(cell));
            higher.map(|&other| other.distance(cell)).min()
        };
        let mut cells = buildings.clone();
        cells.sort_by_cached_key(|&cell| (self.level(cell), Reverse(remoteness(cell)), random.bits()));
        for cell in cells {
            let mut lighter = self.clone();
            lighter.abandon(cell);
            let Some(target) = Target::best(&lighter.game, restraint, budget) else { return };
            if lighter.score + target.points >= least {
                *self = lighter;
            }
        }
    }

    pub fn abandon(&mut self, cell: Cell) {
        let Some(level) = self.level(cell) else { return };
        if self.may_bomb && self.game.bombs > 0 {
            self.opening.push(Move { action: Action::Bomb, cell });
            self.score -= self.game.points.bomb_cost(level);
            self.game.bombs -= 1;
            self.game.board[cell] = None;
            return;
        }
        let group = self.alike(cell);
        (self.abandoned[cell], self.game.board[cell]) = (Some(level), Some(Level::TOP));
        // Whatever merged with these would take the abandoned one along.
        group.into_iter().for_each(|side| self.abandon(side));
    }

    /// For each level, how many disjoint pairs of buildings one more tile could join.
    pub fn close_pairs(&self) -> [u32; 10] {
        let mut pairs = [0; 10];
        let mut single: Vec<Cell> = Vec::new();
        for cell in self.game.board.size().cells() {
            let Some(level) = self.level(cell) else { continue };
            match single
                .iter()
                .position(|&other| self.level(other) == Some(level) && other.distance(cell) <= 2)
            {
                Some(partner) => {
                    single.remove(partner);
                    pairs[level.index()] += 1;
                }
                None => single.push(cell),
            }
        }
        pairs
    }

    /// The level on `cell`, unless it is empty or a wall.
    fn level(&self, cell: Cell) -> Option<Level> {
        self.game.board[cell].filter(|&level| level != Level::TOP)
    }

    fn alike(&self, cell: Cell) -> Vec<Cell> {
        self.game.board.size().neighbours(cell).filter(|&side| self.level(side) == self.level(cell)).collect()
    }
}
