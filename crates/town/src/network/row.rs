//! Rows of hidden units, and arithmetic on them in vectors.
//!
//! Everything wraps on overflow, so that adding and then subtracting a row restores the start exactly.

use gridwright_base::simd::{LANES, Lanes, Simd};

pub const UNITS: usize = 2 * LANES;

/// One signed number for each hidden unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row([Lanes; 2]);

impl Row {
    pub const ZERO: Self = Self([Lanes::ZERO; 2]);

    #[inline(always)]
    pub fn new(units: [i16; UNITS]) -> Self {
        Self([0, LANES].map(|first| Lanes(std::array::from_fn(|lane| units[first + lane] as u16))))
    }

    #[inline(always)]
    pub fn unit(&self, unit: usize) -> i16 {
        self.0[unit / LANES].0[unit % LANES] as i16
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> Units<S> {
        Units(simd, [simd.load(&self.0[0]), simd.load(&self.0[1])])
    }
}

/// A row in registers.
#[derive(Clone, Copy)]
pub(super) struct Units<S: Simd>(S, [S::Vector; 2]);

impl<S: Simd> Units<S> {
    #[inline(always)]
    pub fn store(self) -> Row {
        Row([self.0.store(self.1[0]), self.0.store(self.1[1])])
    }

    #[inline(always)]
    pub fn plus(self, row: &Row) -> Self {
        let (Self(simd, own), Self(_, other)) = (self, row.load(self.0));
        Self(simd, [simd.wrapping_add(own[0], other[0]), simd.wrapping_add(own[1], other[1])])
    }

    #[inline(always)]
    pub fn minus(self, row: &Row) -> Self {
        let (Self(simd, own), Self(_, other)) = (self, row.load(self.0));
        Self(simd, [simd.wrapping_subtract(own[0], other[0]), simd.wrapping_subtract(own[1], other[1])])
    }

    /// Adds to `sums`, for each positive unit, its square times its gain over 2^15.
    #[inline(always)]
    pub fn activate(self, sums: S::Sums, gains: &Row) -> S::Sums {
        let (Self(simd, own), Self(_, gains)) = (self, gains.load(self.0));
        simd.add_squares(simd.add_squares(sums, own[0], gains[0]), own[1], gains[1])
    }
}
