//! The one fast way to play a move: on a byte a cell, row by row, `stride` bytes apart, inside a border.

use crate::Level;

pub const EMPTY: u8 = 0;
pub const TOP: u8 = Level::TOP.get();
pub const BORDER: u8 = 10;

/// A cell's index among the bytes.
pub type Spot = usize;

#[derive(Clone, Copy, Debug)]
pub struct Building {
    pub spot: Spot,
    pub level: u8,
}

#[inline(always)]
pub fn sides(stride: usize, spot: Spot) -> [Spot; 4] {
    [spot - stride, spot - 1, spot + 1, spot + stride]
}

/// Whether `level` on the empty `spot` would merge.
#[inline(always)]
pub fn merges(board: &[u8], stride: usize, spot: Spot, level: u8) -> bool {
    let alike = |spot| {
        let [a, b, c, d] = sides(stride, spot);
        let same = |side: Spot| u32::from(board[side] == level);
        same(a) | same(b) << 1 | same(c) << 2 | same(d) << 3
    };
    let around = alike(spot);
    around != 0
        && level != TOP
        && (!around.is_power_of_two() || alike(sides(stride, spot)[around.trailing_zeros() as usize]) != 0)
}

/// All levels that would merge on the empty `spot`, a bit each.
#[inline]
pub fn merging_levels(board: &[u8], stride: usize, spot: Spot) -> u16 {
    let (mut seen, mut merging) = (0, 0);
    for side in sides(stride, spot) {
        let level = board[side];
        if (1..TOP).contains(&level) {
            let paired = sides(stride, side).iter().any(|&beyond| board[beyond] == level);
            merging |= (seen | u16::from(paired) << level) & 1 << level;
            seen |= 1 << level;
        }
    }
    merging
}

/// Builds `level` on the empty `spot` and returns the level that ends there.
/// `cleared` becomes the list of buildings that merged into it.
#[inline(always)]
pub fn build(board: &mut [u8], stride: usize, spot: Spot, mut level: u8, cleared: &mut Vec<Building>) -> u8 {
    cleared.clear();
    while merges(board, stride, spot, level) {
        let (mut from, mut searched) = (spot, cleared.len());
        loop {
            for side in sides(stride, from) {
                if board[side] == level {
                    board[side] = 0;
                    cleared.push(Building { spot: side, level });
                }
            }
            let Some(next) = cleared.get(searched) else { break };
            (from, searched) = (next.spot, searched + 1);
        }
        level += 1;
    }
    board[spot] = level;
    level
}
