//! The few operations on a tile of 32 numbers that vector kernels are written in, and their portable form.

#[cfg(target_arch = "x86_64")]
mod x86;

use crate::Vectors;

pub const ROWS: u16 = 4;
pub const COLUMNS: u16 = 8;
pub const LANES: usize = (ROWS * COLUMNS) as usize;

/// A number for each cell of a tile, row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Lanes(pub [u16; LANES]);

impl Lanes {
    pub const ZERO: Self = Self([0; LANES]);
    pub const BLOCKED: Self = Self([u16::MAX; LANES]);
}

/// A set of vector instructions. Sums and differences saturate, so `u16::MAX` means "out of reach".
pub trait Simd: Copy {
    type Vector: Copy;
    /// Partial sums of 32 bits, which wrap.
    type Sums: Copy;

    fn load(self, lanes: &Lanes) -> Self::Vector;
    fn store(self, vector: Self::Vector) -> Lanes;
    fn splat(self, value: u16) -> Self::Vector;
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn subtract(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn min(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn max(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The low half of each product.
    fn multiply(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// [`scaled`] in each lane.
    fn scale(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `a`, plus `b` in the lanes where `flags` has any of `bits`, which must not include the highest.
    fn add_where(self, a: Self::Vector, b: Self::Vector, flags: Self::Vector, bits: u16) -> Self::Vector;
    /// `a` where `key` is below `limit` and out of reach elsewhere, and a bit for each lane that is kept.
    fn keep_below(self, a: Self::Vector, key: Self::Vector, limit: Self::Vector) -> (Self::Vector, u32);
    /// What each cell of the tile `own` has beside it in each direction, given the tiles in those directions.
    fn beside(self, own: Self::Vector, sides: [Self::Vector; 4]) -> [Self::Vector; 4];
    fn prefetch(self, lanes: &Lanes);

    // The rest read each lane as signed, and wrap.
    fn wrapping_add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn wrapping_subtract(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn no_sums(self) -> Self::Sums;
    /// Adds each positive lane of `a`, times its rounded share by `shares`.
    fn add_squares(self, sums: Self::Sums, a: Self::Vector, shares: Self::Vector) -> Self::Sums;
    fn total(self, sums: Self::Sums) -> i32;
}

/// The share that stands for 1 in [`scaled`]. Both of its arguments must be less.
pub const WHOLE: u16 = 1 << 15;

/// A `share` of `value`, rounded.
#[inline(always)]
pub fn scaled(value: u16, share: u16) -> u16 {
    ((u32::from(value) * u32::from(share) + u32::from(WHOLE / 2)) / u32::from(WHOLE)) as u16
}

/// Work that is compiled once for each set of instructions.
pub trait Kernel {
    type Output;

    /// Must be `#[inline(always)]`, like all that it calls with `simd`.
    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

impl Vectors {
    /// Runs `kernel` with the instructions of this tier, or of the processor's if that is lower.
    pub fn dispatch<K: Kernel>(self, kernel: K) -> K::Output {
        #[cfg(target_arch = "x86_64")]
        return x86::dispatch(self, kernel);
        #[cfg(not(target_arch = "x86_64"))]
        kernel.run(Portable)
    }
}

/// Plain arithmetic, which runs anywhere.
#[derive(Clone, Copy)]
pub struct Portable;

type Array = [u16; LANES];

#[inline(always)]
fn each(a: Array, b: Array, operation: impl Fn(u16, u16) -> u16) -> Array {
    std::array::from_fn(|lane| operation(a[lane], b[lane]))
}

impl Simd for Portable {
    type Vector = Array;
    type Sums = i32;

    #[inline(always)]
    fn load(self, lanes: &Lanes) -> Array {
        lanes.0
    }

    #[inline(always)]
    fn store(self, vector: Array) -> Lanes {
        Lanes(vector)
    }

    #[inline(always)]
    fn splat(self, value: u16) -> Array {
        [value; LANES]
    }

    #[inline(always)]
    fn add(self, a: Array, b: Array) -> Array {
        each(a, b, u16::saturating_add)
    }

    #[inline(always)]
    fn subtract(self, a: Array, b: Array) -> Array {
        each(a, b, u16::saturating_sub)
    }

    #[inline(always)]
    fn min(self, a: Array, b: Array) -> Array {
        each(a, b, u16::min)
    }

    #[inline(always)]
    fn max(self, a: Array, b: Array) -> Array {
        each(a, b, u16::max)
    }

    #[inline(always)]
    fn multiply(self, a: Array, b: Array) -> Array {
        each(a, b, u16::wrapping_mul)
    }

    #[inline(always)]
    fn scale(self, a: Array, b: Array) -> Array {
        each(a, b, scaled)
    }

    #[inline(always)]
    fn add_where(self, a: Array, b: Array, flags: Array, bits: u16) -> Array {
        self.add(a, each(b, flags, |b, flags| if flags & bits == 0 { 0 } else { b }))
    }

    #[inline(always)]
    fn keep_below(self, a: Array, key: Array, limit: Array) -> (Array, u32) {
        let dropped = each(key, limit, |key, limit| if key < limit { 0 } else { u16::MAX });
        let kept = dropped.iter().rev().fold(0, |bits, &lane| bits << 1 | u32::from(lane == 0));
        (each(a, dropped, |a, dropped| a | dropped), kept)
    }

    #[inline(always)]
    fn beside(self, own: Array, [up, left, right, down]: [Array; 4]) -> [Array; 4] {
        const WIDTH: usize = COLUMNS as usize;
        use std::array::from_fn;
        [
            from_fn(|lane| if lane < WIDTH { up[lane + LANES - WIDTH] } else { own[lane - WIDTH] }),
            from_fn(|lane| if lane % WIDTH == 0 { left[lane + WIDTH - 1] } else { own[lane - 1] }),
            from_fn(|lane| if lane % WIDTH == WIDTH - 1 { right[lane + 1 - WIDTH] } else { own[lane + 1] }),
            from_fn(
                |lane| if lane >= LANES - WIDTH { down[lane + WIDTH - LANES] } else { own[lane + WIDTH] },
            ),
        ]
    }

    #[inline(always)]
    fn prefetch(self, _: &Lanes) {}

    #[inline(always)]
    fn wrapping_add(self, a: Array, b: Array) -> Array {
        each(a, b, u16::wrapping_add)
    }

    #[inline(always)]
    fn wrapping_subtract(self, a: Array, b: Array) -> Array {
        each(a, b, u16::wrapping_sub)
    }

    #[inline(always)]
    fn no_sums(self) -> i32 {
        0
    }

    #[inline(always)]
    fn add_squares(self, sum: i32, a: Array, shares: Array) -> i32 {
        a.iter().zip(&shares).fold(sum, |sum, (&lane, &share)| {
            let positive = i32::from((lane as i16).max(0));
            let scaled = ((positive * i32::from(share as i16) + (1 << 14)) >> 15) as i16;
            sum.wrapping_add(i32::from(scaled) * positive)
        })
    }

    #[inline(always)]
    fn total(self, sum: i32) -> i32 {
        sum
    }
}
