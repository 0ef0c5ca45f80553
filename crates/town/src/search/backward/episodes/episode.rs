//! One episode: a stretch of the queue that makes a few goals, and leaves nothing else on the board.
//!
//! It is a descent on the cells around the goals. The stretch holds more than they need, and the rest goes to
//! waste, so it can end with any tile that suits the last merge.

use gridwright_base::{Budget, Cell, Grid, Size};

use super::goal::{Goal, Kind};
use crate::board::{BitLayout, PaddedBoard, mass};
use crate::search::backward::difficulty::Difficulty;
use crate::search::backward::guide::Surroundings;
use crate::search::backward::prefix::PlanPrefix;
use crate::search::backward::quota::Quota;
use crate::search::backward::restart::{Effort, Obstacle, descend};
use crate::search::backward::target::Target;
use crate::search::backward::timing::TimingWeights;
use crate::search::params::episodes as params;
use crate::{Action, Game, Level, Move, Position};

/// A goal needs this many cells on each side, unless the board ends.
const MARGIN: u16 = 3;
/// A bitboard of one word is twice as fast, and is used if it holds this many empty cells.
const AMPLE_ROOM: usize = 34;

/// The rectangle that an episode plays on.
#[derive(Clone, Copy)]
pub(super) struct Plot {
    corner: Cell,
    size: Size,
}

impl Plot {
    /// The cells around `goals`, if a quick bitboard holds them.
    pub fn around(goals: impl Iterator<Item = Cell> + Clone, position: &Position) -> Option<Self> {
        let whole = position.board().size();
        let span = |side: fn(Cell) -> u16, length: u16| {
            let (least, most) = (goals.clone().map(side).min()?, goals.clone().map(side).max()?);
            Some((least.saturating_sub(MARGIN), length.min(most + MARGIN + 1)))
        };
        let ((top, bottom), (left, right)) =
            (span(|cell| cell.row, whole.rows)?, span(|cell| cell.column, whole.columns)?);
        let least = Self { corner: Cell::new(top, left), size: Size::new(bottom - top, right - left) };
        let is_ample = |plot: &Self| {
            let empty = plot.size.cells().filter(|&cell| position.board()[plot.outer(cell)].is_none());
            plot.size == whole || empty.count() >= AMPLE_ROOM
        };
        least.grown(whole, 64).filter(is_ample).or_else(|| least.grown(whole, 128))
    }

    /// Grown on each side in turn for as long as it fits in that many `bits`.
    fn grown(mut self, whole: Size, bits: usize) -> Option<Self> {
        let fits = |size: Size| BitLayout::new(size).bits <= bits;
        let mut before = Size::new(0, 0);
        while self.size != before {
            before = self.size;
            for [up, left, down, right] in [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]] {
                let corner =
                    Cell::new(self.corner.row.wrapping_sub(up), self.corner.column.wrapping_sub(left));
                let size = Size::new(self.size.rows + up + down, self.size.columns + left + right);
                let larger = Self { corner, size };
                if whole.contains(corner)
                    && whole.contains(larger.outer(Cell::new(size.rows - 1, size.columns - 1)))
                    && fits(size)
                {
                    self = larger;
                }
            }
        }
        fits(self.size).then_some(self)
    }

    fn outer(&self, cell: Cell) -> Cell {
        Cell::new(self.corner.row + cell.row, self.corner.column + cell.column)
    }

    fn inner(&self, cell: Cell) -> Cell {
        Cell::new(cell.row.wrapping_sub(self.corner.row), cell.column.wrapping_sub(self.corner.column))
    }

    /// The plot with an empty queue. Its buildings stay, and a cell beside one outside is as a wall.
    fn start(&self, position: &Position) -> PlanPrefix {
        let board = position.board();
        let may_merge = |side: Cell| {
            !self.size.contains(self.inner(side)) && board[side].is_some_and(|level| level != Level::TOP)
        };
        let level = |cell| board[cell].or(board.size().neighbours(cell).any(may_merge).then_some(Level::TOP));
        let board = Grid::from_fn(self.size, |cell| level(self.outer(cell)));
        let game = Game { board, queue: Vec::new(), ..*position.game() };
        let mut prefix = PlanPrefix::new(&[], &game.start(), false);
        prefix.buildings().into_iter().for_each(|cell| prefix.abandon(cell));
        prefix
    }
}

pub(super) struct Episode<'a> {
    pub position: &'a Position<'a>,
    pub board: &'a PaddedBoard,
    pub difficulty: &'a Difficulty,
    pub plot: Plot,
    pub goals: Vec<(Goal, Kind)>,
    /// The bombs that it may spend on waste.
    pub bombs: u32,
    /// The share of its mass that the shortest stretch has to spare.
    pub waste: f64,
}

pub(super) enum Setback {
    /// All went well but for this many tiles at the start, which are the same in every stretch.
    AtTheStart(usize),
    Elsewhere,
}

impl Episode<'_> {
    /// Tries ever longer stretches, until one works or the budget ends.
    pub fn play(&self, budget: &mut Budget) -> Result<Vec<Move>, Setback> {
        let (queue, mut prefix) = (self.position.queue(), self.plot.start(self.position));
        let (mut last_board, mut stars) = ([0; 10], [0; 10]);
        for (_, kind) in &self.goals {
            last_board[usize::from(kind.level)] += 1;
            (0..kind.starred).for_each(|below| stars[usize::from(kind.level - 1 - below)] += 1 << below);
        }
        let pin = |(goal, kind): &(Goal, Kind)| {
            (self.plot.inner(self.board.cell(goal.spot)), usize::from(kind.level))
        };
        let pinned: Vec<(Cell, usize)> = self.goals.iter().map(pin).collect();
        let needed = self.goals.iter().map(|(_, kind)| kind.mass()).sum::<i64>() as f64;
        let least = needed * (1.0 + self.waste);
        let mut setback = Setback::Elsewhere;
        let (mut tiles, mut supplied, mut random) = ([0; 10], 0.0, budget.random());
        for (tile, length) in queue.iter().zip(1..) {
            tiles[tile.index()] += 1;
            supplied += mass(tile.get()) as f64;
            if supplied > least + needed * params::MOST_WASTE.get() || !budget.spend(1) {
                break;
            }
            // At the end of the queue, any stretch that is long enough is worth a try.
            let is_due = supplied >= least || length + params::TILES_BETWEEN.get() as usize * 4 > queue.len();
            let Some(quota) = Quota::new(&last_board, &tiles, stars, self.bombs)
                .filter(|_| is_due && self.may_end_with(*tile))
            else {
                continue;
            };
            prefix.game.queue = queue[..length].to_vec();
            let surroundings =
                Surroundings { difficulty: self.difficulty, board: self.board, corner: self.plot.corner };
            let effort = Effort {
                width: params::WIDTH.get(),
                patience: params::PATIENCE.get(),
                patience_a_tile: params::PATIENCE_A_TILE.get(),
            };
            let weights =
                if random.chance(0.5) { TimingWeights::USUAL } else { TimingWeights::random(&mut random) };
            let target = Target::pinned(quota, last_board, pinned.clone());
            budget.spend(length as u64 / 4 + 20 * self.plot.size.area() as u64);
            match descend(&prefix, &target, weights, Some(surroundings), effort, budget) {
                Ok(moves) => return Ok(self.outward(moves)),
                Err(Obstacle::Tile(place)) if place < params::MOST_SET_ASIDE.get() => {
                    setback = Setback::AtTheStart(place + 1)
                }
                Err(_) => {}
            }
        }
        Err(setback)
    }

    /// Whether `tile` could start the last chain of some goal, on the room that it has.
    fn may_end_with(&self, tile: Level) -> bool {
        let longest = self.position.game().most_neighbours();
        self.goals.iter().any(|(_, kind)| (tile.get()..=tile.get() + longest).contains(&kind.part()))
    }

    fn outward(&self, moves: Vec<Move>) -> Vec<Move> {
        let bombed = self.goals.iter().filter(|(goal, _)| goal.is_bombed);
        let bombs = bombed.map(|(goal, _)| Move { action: Action::Bomb, cell: self.board.cell(goal.spot) });
        moves
            .into_iter()
            .map(|played| Move { cell: self.plot.outer(played.cell), ..played })
            .chain(bombs)
            .collect()
    }
}
