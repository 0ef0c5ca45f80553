//! A set of cells as the bits of a square, row by row.
//!
//! The square's last row and column are always wall, so a step over any edge lands on a wall and needs no test.

use std::ops::{BitAnd, BitOr};

use gridwright_base::Cell;

/// A cell's place in the square.
pub(super) type Bit = u16;

/// `WORDS` is 4, 16, 64 or 256, for a side of 16, 32, 64 or 128.
#[derive(Clone, Copy, Debug, Eq)]
pub(super) struct Cells<const WORDS: usize>([u64; WORDS]);

/// Some of the five moves: bits 0 to 4 are to stay, or to go up, left, right or down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Moves(u8);

impl<const WORDS: usize> Cells<WORDS> {
    pub(super) const AREA: usize = 64 * WORDS;
    pub(super) const SIDE: usize = Self::AREA.isqrt();
    pub(super) const EMPTY: Self = Self([0; WORDS]);
    /// What it costs the budget to take a set through one leader's moves.
    pub(super) const NODES: u64 = WORDS as u64 / 4;

    #[inline(always)]
    pub(super) fn bit(cell: Cell) -> Bit {
        cell.row * Self::SIDE as u16 + cell.column
    }

    #[inline(always)]
    pub(super) fn cell(bit: Bit) -> Cell {
        Cell::new(bit / Self::SIDE as u16, bit % Self::SIDE as u16)
    }

    /// Where the first of `moves` leads from `bit`.
    #[inline(always)]
    pub(super) fn moved(bit: Bit, moves: Moves) -> Bit {
        let side = Self::SIDE as i16;
        bit.wrapping_add_signed([0, -side, -1, 1, side, 0, 0, 0][moves.0.trailing_zeros() as usize % 8])
    }

    /// Adds the cells from `bit` on that are `true` in `run`, which lies within one word.
    #[inline(always)]
    pub(super) fn insert_run(&mut self, bit: usize, run: [bool; 8]) {
        // The product gathers the lowest bit of each byte in the highest byte.
        let gathered = u64::from_le_bytes(run.map(u8::from)).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        self.0[bit / 64] |= gathered << (bit % 64);
    }

    #[inline(always)]
    pub(super) fn only(bit: Bit) -> Self {
        let mut set = Self::EMPTY;
        set.insert(bit);
        set
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, bit: Bit) {
        self.0[usize::from(bit) / 64 % WORDS] |= 1 << (bit % 64);
    }

    #[inline(always)]
    pub(super) fn contains(&self, bit: Bit) -> bool {
        self.0[usize::from(bit) / 64 % WORDS] >> (bit % 64) & 1 != 0
    }

    /// Removes `bit` if `condition` holds, without a branch.
    #[inline(always)]
    pub(super) fn remove_if(&mut self, condition: bool, bit: Bit) {
        let (index, mask) = (usize::from(bit) / 64 % WORDS, u64::from(condition) << (bit % 64));
        if WORDS > 4 {
            self.0[index] &= !mask;
        } else {
            // Touching every word keeps the set in one register.
            for (own, word) in self.0.iter_mut().enumerate() {
                *word &= !(mask & u64::from(own == index).wrapping_neg());
            }
        }
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// The moves from `bit` that end in the set.
    #[inline(always)]
    pub(super) fn moves_from(&self, bit: Bit) -> Moves {
        let mut moves = 0;
        for index in 0..5 {
            moves |= u8::from(self.contains(Self::moved(bit, Moves(1 << index)))) << index;
        }
        Moves(moves)
    }

    /// The set and all side neighbours of its cells, walls included.
    #[inline(always)]
    pub(super) fn spread(&self) -> Self {
        let [up, left, right, down] = self.shifts();
        *self | up | left | right | down
    }

    /// How many of its cells have three or four side neighbours in the set.
    #[inline(always)]
    pub(super) fn junctions(&self) -> usize {
        let [up, left, right, down] = self.shifts();
        let crowded = *self & (up & down & (left | right) | left & right & (up | down));
        crowded.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    fn shifts(&self) -> [Self; 4] {
        let mut shifts = [Self::EMPTY; 4];
        let (words, bits) = (Self::SIDE / 64, Self::SIDE % 64);
        for (index, &word) in self.0.iter().enumerate() {
            // Words wrap round like cells: the last row is empty, and what comes round to it is wall.
            let [before, after] = [WORDS - words.max(1), words.max(1)].map(|by| self.0[(index + by) % WORDS]);
            let [up, down] = match bits {
                0 => [after, before],
                _ => [word >> bits | after << (64 - bits), word << bits | before >> (64 - bits)],
            };
            let [left, right] = match words {
                0 | 1 => [word >> 1, word << 1],
                _ => [word >> 1 | self.0[index ^ 1] << 63, word << 1 | self.0[index ^ 1] >> 63],
            };
            for (shift, moved) in shifts.iter_mut().zip([up, left, right, down]) {
                shift.0[index] = moved;
            }
        }
        shifts
    }

    pub(super) fn bits(&self) -> impl Iterator<Item = Bit> {
        self.0.iter().enumerate().flat_map(|(index, &word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests
                .take_while(|&rest| rest != 0)
                .map(move |rest| 64 * index as Bit + rest.trailing_zeros() as Bit)
        })
    }

    #[inline(always)]
    fn combined(mut self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        for index in 0..WORDS {
            self.0[index] = combine(self.0[index], other.0[index]);
        }
        self
    }
}

impl<const WORDS: usize> PartialEq for Cells<WORDS> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.combined(*other, |own, other| own ^ other).is_empty()
    }
}

impl<const WORDS: usize> BitAnd for Cells<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.combined(other, u64::bitand)
    }
}

impl<const WORDS: usize> BitOr for Cells<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.combined(other, u64::bitor)
    }
}

impl Moves {
    /// The move from `from` to `to`, or none if they are further apart.
    #[inline(always)]
    pub(super) fn between<const WORDS: usize>(from: Bit, to: Bit) -> Self {
        let mut moves = 0;
        for index in 0..5 {
            moves |= u8::from(Cells::<WORDS>::moved(from, Self(1 << index)) == to) << index;
        }
        Self(moves)
    }

    #[inline(always)]
    pub(super) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl Iterator for Moves {
    type Item = Self;

    #[inline(always)]
    fn next(&mut self) -> Option<Self> {
        let first = Self(self.0 & self.0.wrapping_neg());
        *self = self.without(first);
        (!first.is_empty()).then_some(first)
    }
}
