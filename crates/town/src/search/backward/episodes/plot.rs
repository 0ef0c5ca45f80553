//! The rectangle of the board that an episode plays on.

use gridwright_base::{Cell, Size};

use crate::board::{BitLayout, Bits, Widest};

/// Cells further than this from a goal are of no use to it.
const MOST_GROWTH: usize = 12;
/// The sizes of the bitboards.
const BITS: [usize; 4] = [64, 128, 256, Widest::CAPACITY];

#[derive(Clone, Copy)]
pub(super) struct Plot {
    pub corner: Cell,
    pub size: Size,
}

impl Plot {
    /// The `cells` with a `margin` on each side, and what more the smallest bitboard that holds those has
    /// room for. `None` if none does.
    pub fn around(cells: impl Iterator<Item = Cell> + Clone, margin: u16, whole: Size) -> Option<Self> {
        let span = |side: fn(Cell) -> u16, length: u16| {
            let (least, most) = (cells.clone().map(side).min()?, cells.clone().map(side).max()?);
            Some((least.saturating_sub(margin), length.min(most + margin + 1)))
        };
        let ((top, bottom), (left, right)) =
            (span(|cell| cell.row, whole.rows)?, span(|cell| cell.column, whole.columns)?);
        let least = Self { corner: Cell::new(top, left), size: Size::new(bottom - top, right - left) };
        Some(least.grown(whole, BITS.into_iter().find(|&bits| least.bits() <= bits)?))
    }

    pub fn bits(&self) -> usize {
        BitLayout::new(self.size).bits
    }

    /// Grown on each side in turn for as long as it fits in that many `bits`.
    pub fn grown(mut self, whole: Size, bits: usize) -> Self {
        for [up, left, down, right] in
            [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]].repeat(MOST_GROWTH)
        {
            let corner = Cell::new(self.corner.row.wrapping_sub(up), self.corner.column.wrapping_sub(left));
            let size = Size::new(self.size.rows + up + down, self.size.columns + left + right);
            let larger = Self { corner, size };
            if whole.contains(corner)
                && whole.contains(larger.outer(Cell::new(size.rows - 1, size.columns - 1)))
                && larger.bits() <= bits
            {
                self = larger;
            }
        }
        self
    }

    pub fn outer(&self, cell: Cell) -> Cell {
        Cell::new(self.corner.row + cell.row, self.corner.column + cell.column)
    }

    pub fn inner(&self, cell: Cell) -> Cell {
        Cell::new(cell.row.wrapping_sub(self.corner.row), cell.column.wrapping_sub(self.corner.column))
    }

    /// The bit of a `cell` of the whole board, or none if it lies outside.
    pub fn bit<B: Bits>(&self, cell: Cell) -> B {
        let inner = self.inner(cell);
        if self.size.contains(inner) { BitLayout::new(self.size).bit(inner) } else { B::NONE }
    }
}
