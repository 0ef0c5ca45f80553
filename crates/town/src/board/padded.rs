//! A board of any size that plays moves without allocating: a byte a cell, inside a border.

use gridwright_base::Cell;

use super::merge::{self, BORDER, Building, EMPTY, Spot};
use crate::{Board, Level};

#[derive(Clone, Debug)]
pub(crate) struct PaddedBoard {
    levels: Vec<u8>,
    stride: usize,
    /// What the last build merged, kept for its capacity.
    cleared: Vec<Building>,
}

impl PaddedBoard {
    pub fn new(board: &Board) -> Self {
        Self::of_levels(board, 1)
    }

    /// With only the buildings from the `lowest` level up.
    pub fn of_levels(board: &Board, lowest: u8) -> Self {
        let size = board.size();
        let stride = usize::from(size.columns) + 1;
        let levels = vec![BORDER; (usize::from(size.rows) + 2) * stride];
        let mut padded = Self { levels, stride, cleared: Vec::new() };
        for cell in size.cells() {
            let spot = padded.spot(cell);
            padded.levels[spot] =
                board[cell].map(Level::get).filter(|&level| level >= lowest).unwrap_or(EMPTY);
        }
        padded
    }

    pub fn spot(&self, cell: Cell) -> Spot {
        (usize::from(cell.row) + 1) * self.stride + usize::from(cell.column)
    }

    pub fn cell(&self, spot: Spot) -> Cell {
        Cell::new((spot / self.stride - 1) as u16, (spot % self.stride) as u16)
    }

    /// Every cell's level by spot, with a level above 9 on the border.
    pub fn levels(&self) -> &[u8] {
        &self.levels
    }

    pub fn spots(&self) -> impl DoubleEndedIterator<Item = Spot> {
        (0..self.levels.len()).filter(|&spot| self.levels[spot] != BORDER)
    }

    #[inline]
    pub fn sides(&self, spot: Spot) -> [Spot; 4] {
        merge::sides(self.stride, spot)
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
        merge::merging_levels(&self.levels, self.stride, spot)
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
        let outcome = merge::build(&mut self.levels, self.stride, spot, level, &mut self.cleared);
        self.cleared.iter().for_each(|gone| vanish(gone.spot, gone.level));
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

#[cfg(test)]
mod tests {
    use gridwright_base::{Random, Size};

    use super::*;
    use crate::board::Earnings;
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
            let (mut position, mut board) = (game.start(), PaddedBoard::new(&game.board));
            let earnings = Earnings::new(game.points);
            while let moves @ [_, ..] = &position.legal_moves().collect::<Vec<Move>>()[..] {
                let played = random.pick(moves);
                let (effect, spot) = (position.play(played).unwrap(), board.spot(played.cell));
                let level = effect.level.get();
                if played.action == Action::Bomb {
                    board.set(spot, EMPTY);
                    assert_eq!(-earnings.bomb_cost(level), effect.points);
                } else {
                    assert!(played.action == Action::Put || board.star_level(spot) == level);
                    let (mut foreseen, mut vanished) = (Vec::new(), Vec::new());
                    let outcome = board.preview(spot, level, &mut foreseen);
                    assert_eq!(board.build(spot, level, |spot, level| vanished.push((spot, level))), outcome);
                    assert_eq!((earnings.of_chain(level, outcome), foreseen), (effect.points, vanished));
                }
                assert_eq!(board.levels(), PaddedBoard::new(position.board()).levels());
            }
        }
    }
}
