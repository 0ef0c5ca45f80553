//! The orders in which goals try the cells.

use gridwright_base::{Cell, Random, Size};

use crate::board::PaddedBoard;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    /// Leaves each goal room, but fills the board to little more than half of what it holds.
    Scattered,
    /// Packs goals behind a straight front, which gains one line for every `slope` cells along it.
    /// A folded side is swept from both ends, so that there are more fronts to work on at once.
    Sweep { slope: u16, fold_length: bool, fold_width: bool },
}

impl Order {
    pub const USUAL_SWEEP: Self = Self::Sweep { slope: 2, fold_length: true, fold_width: true };

    pub fn random(random: &mut Random) -> Self {
        let slope = random.pick(&[0, 1, 2, 3, 4, 1000]);
        Self::Sweep { slope, fold_length: random.chance(0.5), fold_width: random.chance(0.5) }
    }

    pub fn spots(self, board: &PaddedBoard, size: Size, random: &mut Random) -> Vec<u32> {
        let mut cells: Vec<Cell> = size.cells().collect();
        match self {
            Self::Scattered => random.shuffle(&mut cells),
            Self::Sweep { slope, fold_length, fold_width } => cells.sort_by_key(|cell| {
                let (mut along, mut across) = ((cell.row, size.rows), (cell.column, size.columns));
                if size.rows < size.columns {
                    std::mem::swap(&mut along, &mut across);
                }
                let depth = |(index, count): (u16, u16), fold| {
                    u32::from(if fold { index.min(count - 1 - index) } else { index })
                };
                let (along, across) = (depth(along, fold_length), depth(across, fold_width));
                if slope == 0 { along.min(across) } else { along * u32::from(slope) + across }
            }),
        }
        cells.into_iter().map(|cell| board.spot(cell) as u32).collect()
    }
}
