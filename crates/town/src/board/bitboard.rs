//! Sets of cells as bits, with a spare bit after each row so that shifts do not wrap.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use gridwright_base::{Cell, Size};

use crate::board::hash::mix;

pub(crate) trait Bits:
    Copy
    + Eq
    + Send
    + Sync
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const NONE: Self;
    const CAPACITY: usize = 8 * size_of::<Self>();

    fn only(index: u32) -> Self;
    fn count(self) -> u32;
    fn lowest(self) -> u32;
    fn hash(self, hash: u64) -> u64;

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }

    /// Each member, as a set of its own.
    #[inline(always)]
    fn each(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let member = self.any().then(|| Self::only(self.lowest()))?;
            self = self ^ member;
            Some(member)
        })
    }
}

macro_rules! word {
    ($word:ty) => {
        impl Bits for $word {
            const NONE: Self = 0;

            #[inline(always)]
            fn only(index: u32) -> Self {
                1 << index
            }

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn lowest(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn hash(self, hash: u64) -> u64 {
                (0..Self::BITS).step_by(64).fold(hash, |hash, shift| mix(hash, (self >> shift) as u64))
            }
        }
    };
}
word!(u64);
word!(u128);

/// Several words. Shifts are by 1 to 63.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Wide<const WORDS: usize>([u64; WORDS]);

/// Enough for 20 × 20.
pub(crate) type Widest = Wide<7>;

macro_rules! wordwise {
    ($operator:ident, $method:ident) => {
        impl<const WORDS: usize> $operator for Wide<WORDS> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    };
}
wordwise!(BitAnd, bitand);
wordwise!(BitOr, bitor);
wordwise!(BitXor, bitxor);

impl<const WORDS: usize> Not for Wide<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.map(u64::not))
    }
}

impl<const WORDS: usize> Shl<u32> for Wide<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, by: u32) -> Self {
        let carried = |word: usize| word.checked_sub(1).map_or(0, |below| self.0[below] >> (64 - by));
        Self(std::array::from_fn(|word| self.0[word] << by | carried(word)))
    }
}

impl<const WORDS: usize> Shr<u32> for Wide<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, by: u32) -> Self {
        let carried = |word: usize| self.0.get(word + 1).map_or(0, |above| above << (64 - by));
        Self(std::array::from_fn(|word| self.0[word] >> by | carried(word)))
    }
}

impl<const WORDS: usize> Bits for Wide<WORDS> {
    const NONE: Self = Self([0; WORDS]);

    #[inline(always)]
    fn only(index: u32) -> Self {
        Self(std::array::from_fn(|word| u64::from(word as u32 == index / 64) << (index % 64)))
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    fn lowest(self) -> u32 {
        (0..)
            .zip(self.0)
            .find(|&(_, bits)| bits != 0)
            .map_or(0, |(word, bits)| 64 * word + bits.trailing_zeros())
    }

    #[inline(always)]
    fn hash(self, hash: u64) -> u64 {
        self.0.into_iter().fold(hash, mix)
    }
}

/// Where a board's cells lie among the bits.
#[derive(Clone, Copy)]
pub(crate) struct BitLayout {
    stride: u32,
    /// Whether bits run down the columns, which keeps the stride of a wide board within one shift.
    is_turned: bool,
    pub bits: usize,
}

impl BitLayout {
    pub fn new(size: Size) -> Self {
        let is_turned = size.columns > 62;
        let (lines, length) = if is_turned { (size.columns, size.rows) } else { (size.rows, size.columns) };
        let stride = u32::from(length) + 1;
        Self { stride, is_turned, bits: usize::from(lines) * stride as usize - 1 }
    }

    pub fn bit<B: Bits>(self, cell: Cell) -> B {
        let (line, place) = if self.is_turned { (cell.column, cell.row) } else { (cell.row, cell.column) };
        B::only(u32::from(line) * self.stride + u32::from(place))
    }

    pub fn cell(self, index: u32) -> Cell {
        let (line, place) = ((index / self.stride) as u16, (index % self.stride) as u16);
        if self.is_turned { Cell::new(place, line) } else { Cell::new(line, place) }
    }

    /// `cells` moved one step each way. Like all results here, they may hold bits off the board.
    #[inline(always)]
    pub fn shifts<B: Bits>(self, cells: B) -> [B; 4] {
        [cells << 1, cells >> 1, cells << self.stride, cells >> self.stride]
    }

    #[inline(always)]
    pub fn beside<B: Bits>(self, cells: B) -> B {
        let [a, b, c, d] = self.shifts(cells);
        a | b | c | d
    }

    /// The cells where one more tile would merge with `tiles`.
    #[inline(always)]
    pub fn merging<B: Bits>(self, tiles: B) -> B {
        let [a, b, c, d] = self.shifts(tiles);
        a & b | c & d | (a | b) & (c | d) | self.beside(tiles & (a | b | c | d))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::{Recipe, weights};
    use crate::{Action, Level, Move};

    /// Holds `merging` and the mapping of cells against the plain rules.
    fn check<B: Bits>(size: Size) {
        let layout = BitLayout::new(size);
        assert!(layout.bits <= B::CAPACITY);
        let ones = weights(&[1]);
        for seed in 0..20 {
            let game = Recipe {
                size,
                queue: 1,
                weights: ones,
                filled: 0.3,
                filled_weights: ones,
                ..Recipe::CLASSIC
            }
            .generate(seed);
            let built: Vec<Cell> =
                size.cells().filter(|&cell| game.board[cell] == Some(Level::LOWEST)).collect();
            let tiles = built.iter().fold(B::NONE, |tiles, &cell| tiles | layout.bit(cell));
            let mut listed: Vec<Cell> = tiles.each().map(|tile| layout.cell(tile.lowest())).collect();
            listed.sort();
            assert_eq!((listed, tiles.count() as usize), (built.clone(), built.len()));
            for cell in size.cells().filter(|&cell| game.board[cell].is_none()) {
                let effect = game.start().play(Move { action: Action::Put, cell }).unwrap();
                assert_eq!((layout.merging(tiles) & layout.bit(cell)).any(), !effect.merges.is_empty());
            }
        }
    }

    #[test]
    fn bits_merge_where_the_rules_do() {
        check::<u64>(Size::new(8, 7));
        check::<u64>(Size::new(1, 62));
        check::<u128>(Size::new(10, 11));
        check::<Wide<4>>(Size::new(15, 15));
        check::<Widest>(Size::new(20, 20));
        check::<Widest>(Size::new(2, 140));
    }
}
