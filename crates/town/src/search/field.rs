//! A board of any size that plays moves without allocating: a byte a cell, inside a border.

use gridwright_base::Cell;

use crate::{Board, Level};

pub(super) const EMPTY: u8 = 0;
pub(super) const TOP: u8 = Level::TOP.get();
const BORDER: u8 = 10;

/// A cell's index in a [`Field`].
pub(super) type Spot = usize;

/// How many tiles of level 1 merge into one of `level`.
#[inline]
pub(super) fn mass(level: u8) -> i64 {
    [0, 1, 3, 9, 27, 81, 243, 729, 2187, 6561][usize::from(level)]
}

#[derive(Clone, Debug)]
pub(super) struct Field {
    levels: Vec<u8>,
    stride: usize,
    /// The stack of a flood fill, kept for its capacity.
    pending: Vec<Spot>,
}

impl Field {
    pub fn new(board: &Board) -> Self {
        let size = board.size();
        let stride = usize::from(size.columns) + 1;
        let levels = vec![BORDER; (usize::from(size.rows) + 2) * stride];
        let mut field = Self { levels, stride, pending: Vec::new() };
        for cell in size.cells() {
            let spot = field.spot(cell);
            field.levels[spot] = board[cell].map_or(EMPTY, Level::get);
        }
        field
    }

    pub fn spot(&self, cell: Cell) -> Spot {
        (usize::from(cell.row) + 1) * self.stride + usize::from(cell.column)
    }

    pub fn cell(&self, spot: Spot) -> Cell {
        Cell::new((spot / self.stride - 1) as u16, (spot % self.stride) as u16)
    }

    /// Every cell's level by spot, with a level above [`TOP`] on the border.
    pub fn levels(&self) -> &[u8] {
        &self.levels
    }

    pub fn spots(&self) -> impl DoubleEndedIterator<Item = Spot> {
        (0..self.levels.len()).filter(|&spot| self.levels[spot] != BORDER)
    }

    #[inline]
    pub fn sides(&self, spot: Spot) -> [Spot; 4] {
        [spot - self.stride, spot - 1, spot + 1, spot + self.stride]
    }

    #[inline]
    pub fn level(&self, spot: Spot) -> u8 {
        self.levels[spot]
    }

    #[inline]
    pub fn set(&mut self, spot: Spot, level: u8) {
        self.levels[spot] = level;
    }

    /// The levels that would merge on the empty `spot`, a bit each.
    #[inline]
    pub fn merging(&self, spot: Spot) -> u16 {
        let (mut seen, mut merging) = (0, 0);
        for side in self.sides(spot) {
            let level = self.levels[side];
            if (1..TOP).contains(&level) {
                let paired = self.sides(side).iter().any(|&beyond| self.levels[beyond] == level);
                merging |= (seen | u16::from(paired) << level) & 1 << level;
                seen |= 1 << level;
            }
        }
        merging
    }

    /// The level that a star would build on the empty `spot`.
    #[inline]
    pub fn star_level(&self, spot: Spot) -> u8 {
        (self.merging(spot) | 2).ilog2() as u8
    }

    /// The level that would stand on the empty `spot` after building `level` there.
    #[inline]
    pub fn outcome(&self, spot: Spot, level: u8) -> u8 {
        level + (self.merging(spot) >> level).trailing_ones() as u8
    }

    /// Builds `level` on the empty `spot`, and returns the level that stands there after the merges.
    /// `vanish` hears the cell and level of each building that they take.
    #[inline]
    pub fn build(&mut self, spot: Spot, level: u8, mut vanish: impl FnMut(Spot, u8)) -> u8 {
        let outcome = self.outcome(spot, level);
        for merged in level..outcome {
            self.pending.push(spot);
            while let Some(from) = self.pending.pop() {
                for side in self.sides(from) {
                    if self.levels[side] == merged {
                        self.levels[side] = EMPTY;
                        self.pending.push(side);
                        vanish(side, merged);
                    }
                }
            }
        }
        self.levels[spot] = outcome;
        outcome
    }

    /// As [`Self::build`], but leaves the board as it was and appends what would vanish to `merged`.
    #[inline]
    pub fn preview(&mut self, spot: Spot, level: u8, merged: &mut Vec<(Spot, u8)>) -> u8 {
        let first = merged.len();
        let outcome = self.build(spot, level, |spot, level| merged.push((spot, level)));
        self.levels[spot] = EMPTY;
        merged[first..].iter().for_each(|&(spot, level)| self.levels[spot] = level);
        outcome
    }
}

/// A point table by level number.
#[derive(Clone, Copy, Debug)]
pub(super) struct Earnings {
    /// Entry `level`: the points of all levels up to it.
    sums: [i64; 10],
}

impl Earnings {
    pub fn new(points: crate::Points) -> Self {
        let mut sums = [0; 10];
        for level in Level::all() {
            sums[level.index()] = sums[level.index() - 1] + points.of(level);
        }
        Self { sums }
    }

    /// The points for building `level` and merging up to `outcome`.
    #[inline]
    pub fn of_chain(&self, level: u8, outcome: u8) -> i64 {
        self.sums[usize::from(outcome)] - self.sums[usize::from(level) - 1]
    }

    #[inline]
    pub fn bomb_cost(&self, level: u8) -> i64 {
        self.of_chain(level, level) / 2
    }
}

#[cfg(test)]
mod tests {
    use gridwright_base::{Random, Size};

    use super::*;
    use crate::generate::{Recipe, weights};
    use crate::{Action, Move};

    #[test]
    fn random_games_go_as_by_the_rules() {
        let mut random = Random::new(1);
        for seed in 0..200 {
            let mix = random.pick(&[weights(&[4, 2, 1]), weights(&[0, 0, 0, 0, 0, 0, 3, 3, 1])]);
            let size = Size::new(random.between(1, 6) as u16, random.between(1, 6) as u16);
            let recipe = Recipe {
                size,
                queue: 60,
                weights: mix,
                filled: 0.6,
                filled_weights: mix,
                bombs: 20,
                ..Recipe::CLASSIC
            };
            let game = recipe.generate(seed);
            let (mut position, mut field) = (game.start(), Field::new(&game.board));
            let earnings = Earnings::new(game.points);
            while let moves @ [_, ..] = &position.legal_moves().collect::<Vec<Move>>()[..] {
                let played = random.pick(moves);
                let (effect, spot) = (position.play(played).unwrap(), field.spot(played.cell));
                let level = effect.level.get();
                if played.action == Action::Bomb {
                    field.set(spot, EMPTY);
                    assert_eq!(-earnings.bomb_cost(level), effect.points);
                } else {
                    assert!(played.action == Action::Put || field.star_level(spot) == level);
                    let (mut foreseen, mut vanished) = (Vec::new(), Vec::new());
                    let outcome = field.preview(spot, level, &mut foreseen);
                    assert_eq!(field.build(spot, level, |spot, level| vanished.push((spot, level))), outcome);
                    assert_eq!((earnings.of_chain(level, outcome), foreseen), (effect.points, vanished));
                }
                assert_eq!(field.levels(), Field::new(position.board()).levels());
            }
        }
    }
}
