//! A board packed as one byte a cell, inside a margin wide enough that no window needs a range check.

use gridwright_base::{Cell, Size};

use crate::board::merge::{self, BORDER, Building, Spot, TOP};
use crate::{Board, Level};

const REACH: usize = 3;
pub(super) const SIDE: usize = 2 * REACH + 1;
/// The cells of a window, numbered row by row. A set of them is a mask in a `u64`.
pub const SLOTS: usize = SIDE * SIDE;
/// The slot of the window's own cell. Its weights are zero, so it also stands for any cell out of reach.
pub(super) const CENTRE: usize = SLOTS / 2;

/// The slot in which a cell sees us, when we see it in `slot`.
#[inline(always)]
pub fn mirror(slot: usize) -> usize {
    SLOTS - 1 - slot
}

#[inline(always)]
pub fn slots_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        slot
    })
}

/// The geometry of packed boards of one size.
pub struct Geometry {
    stride: usize,
    spots: Vec<Spot>,
    blank: Vec<u8>,
    /// For each spot, the slots of its window that lie outside.
    outside: Vec<u64>,
    offsets: [isize; 64],
    /// The slot for each difference between two spots, offset by the length of a board.
    slot_by_offset: Vec<u8>,
}

impl Geometry {
    pub fn new(size: Size) -> Self {
        // One margin serves as the right of a row and the left of the next.
        let stride = usize::from(size.columns) + REACH;
        let length = ((usize::from(size.rows) + 2 * REACH) * stride + REACH + 1).next_multiple_of(8);
        let mut geometry = Self {
            stride,
            spots: Vec::new(),
            blank: vec![BORDER; length],
            outside: vec![0; length],
            offsets: [0; 64],
            slot_by_offset: vec![CENTRE as u8; 2 * length],
        };
        geometry.spots = size.cells().map(|cell| geometry.spot(cell)).collect();
        for slot in 0..SLOTS {
            let [down, right] = [slot / SIDE, slot % SIDE].map(|place| place as isize - REACH as isize);
            geometry.offsets[slot] = down * stride as isize + right;
            // On a narrow board two slots share an offset; only the nearer can be on the board.
            if right.unsigned_abs() < usize::from(size.columns) {
                geometry.slot_by_offset[length.wrapping_add_signed(geometry.offsets[slot])] = slot as u8;
            }
        }
        for &spot in &geometry.spots {
            geometry.blank[spot] = 0;
        }
        for &spot in &geometry.spots {
            let outside = (0..SLOTS).filter(|&slot| geometry.blank[geometry.at(spot, slot)] == BORDER);
            geometry.outside[spot] = outside.map(|slot| 1 << slot).sum();
        }
        geometry
    }

    pub fn spot(&self, cell: Cell) -> Spot {
        (usize::from(cell.row) + REACH) * self.stride + usize::from(cell.column) + REACH
    }

    pub fn cell(&self, spot: Spot) -> Cell {
        let index = spot - REACH * self.stride - REACH;
        Cell::new((index / self.stride) as u16, (index % self.stride) as u16)
    }

    /// The spots of the board's cells, row by row.
    pub fn spots(&self) -> &[Spot] {
        &self.spots
    }

    /// The empty board. Every packed board has its length.
    pub fn blank(&self) -> &[u8] {
        &self.blank
    }

    pub fn pack(&self, board: &Board) -> Vec<u8> {
        let mut packed = self.blank.clone();
        for (&spot, building) in self.spots.iter().zip(board.values()) {
            packed[spot] = building.map_or(0, Level::get);
        }
        packed
    }

    pub(super) fn outside(&self) -> &[u64] {
        &self.outside
    }

    /// The spot that `spot` sees in `slot`.
    #[inline(always)]
    pub fn at(&self, spot: Spot, slot: usize) -> Spot {
        spot.wrapping_add_signed(self.offsets[slot % 64])
    }

    /// The slot in which `spot` sees `other`, both being on the board.
    #[inline(always)]
    pub(super) fn slot(&self, spot: Spot, other: Spot) -> usize {
        usize::from(self.slot_by_offset[self.blank.len() + other - spot])
    }

    #[inline(always)]
    pub fn sides(&self, spot: Spot) -> [Spot; 4] {
        merge::sides(self.stride, spot)
    }

    /// Whether `level` on the empty `spot` would merge.
    #[inline(always)]
    pub fn merges(&self, board: &[u8], spot: Spot, level: u8) -> bool {
        merge::merges(board, self.stride, spot, level)
    }

    /// The highest level from `least` up that would merge on the empty `spot`.
    #[inline(always)]
    pub fn star_level(&self, board: &[u8], spot: Spot, least: u8) -> Option<u8> {
        let mut best = 0;
        for side in self.sides(spot) {
            let level = board[side];
            if level >= least && level < TOP && level > best && self.merges(board, spot, level) {
                best = level;
            }
        }
        (best > 0).then_some(best)
    }

    /// Builds `level` on the empty `spot` and returns the level that ends there.
    /// `cleared` becomes the list of buildings that merged into it.
    #[inline(always)]
    pub fn build(&self, board: &mut [u8], spot: Spot, level: u8, cleared: &mut Vec<Building>) -> u8 {
        merge::build(board, self.stride, spot, level, cleared)
    }
}
