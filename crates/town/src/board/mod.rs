//! The fast boards that searches play on. Each is tested against the plain rules.

mod bitboard;
mod earnings;
pub mod hash;
pub mod merge;
mod padded;

pub(crate) use bitboard::{BitLayout, Bits, Wide, Widest};
pub(crate) use earnings::{Earnings, mass};
pub(crate) use merge::{EMPTY, Spot, TOP};
pub(crate) use padded::PaddedBoard;
