//! Arithmetic on rows of hidden units, in a portable form and on x86 vectors. All forms agree bit for bit.
#![allow(unsafe_code)]

pub const UNITS: usize = 64;

/// One number for each hidden unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Row(pub [i16; UNITS]);

impl Row {
    pub const ZERO: Self = Self([0; UNITS]);
}

/// A way to compute on rows. Holding a value of such a type proves that this processor has it.
/// Everything wraps on overflow, so that adding and then subtracting a row restores the start exactly.
pub(super) trait Lanes: Copy {
    type Units: Copy;
    type Sum: Copy;

    fn load(self, row: &Row) -> Self::Units;
    fn store(self, units: Self::Units) -> Row;
    fn add(self, units: Self::Units, row: &Row) -> Self::Units;
    fn subtract(self, units: Self::Units, row: &Row) -> Self::Units;
    fn zero(self) -> Self::Sum;
    /// Adds, for each positive unit, its square times its gain over 2^15.
    fn activate(self, sum: Self::Sum, units: Self::Units, gains: &Row) -> Self::Sum;
    fn total(self, sum: Self::Sum) -> i32;
}

#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Lanes for Portable {
    type Units = [i16; UNITS];
    type Sum = i32;

    #[inline(always)]
    fn load(self, row: &Row) -> Self::Units {
        row.0
    }

    #[inline(always)]
    fn store(self, units: Self::Units) -> Row {
        Row(units)
    }

    #[inline(always)]
    fn add(self, units: Self::Units, row: &Row) -> Self::Units {
        std::array::from_fn(|unit| units[unit].wrapping_add(row.0[unit]))
    }

    #[inline(always)]
    fn subtract(self, units: Self::Units, row: &Row) -> Self::Units {
        std::array::from_fn(|unit| units[unit].wrapping_sub(row.0[unit]))
    }

    #[inline(always)]
    fn zero(self) -> i32 {
        0
    }

    #[inline(always)]
    fn activate(self, sum: i32, units: Self::Units, gains: &Row) -> i32 {
        units.iter().zip(&gains.0).fold(sum, |sum, (&unit, &gain)| {
            let active = i32::from(unit.max(0));
            let scaled = ((active * i32::from(gain) + (1 << 14)) >> 15) as i16;
            sum.wrapping_add(i32::from(scaled) * active)
        })
    }

    #[inline(always)]
    fn total(self, sum: i32) -> i32 {
        sum
    }
}

#[cfg(target_arch = "x86_64")]
pub(super) mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use gridwright_base::Vectors;

    use super::{Lanes, Row};

    macro_rules! lanes {
        ($name:ident, $vector:ty, $zero:ident, $add:ident, $subtract:ident, $max:ident,
         $scale:ident, $multiply_pairs:ident, $add_wide:ident) => {
            #[derive(Clone, Copy)]
            pub struct $name(());

            impl $name {
                /// `None` unless both `tier` and this processor allow it.
                #[inline]
                pub fn new(tier: Vectors) -> Option<Self> {
                    (tier.min(Vectors::detect()) >= Vectors::$name).then_some(Self(()))
                }

                /// Runs `work`, which should be inlined, with these instructions enabled.
                #[inline]
                pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
                    Vectors::$name.run(work)
                }
            }

            impl Lanes for $name {
                type Units = [$vector; size_of::<Row>() / size_of::<$vector>()];
                type Sum = $vector;

                #[inline(always)]
                fn load(self, row: &Row) -> Self::Units {
                    // SAFETY: both types are plain integers of one size.
                    unsafe { transmute::<Row, Self::Units>(*row) }
                }

                #[inline(always)]
                fn store(self, units: Self::Units) -> Row {
                    // SAFETY: both types are plain integers of one size.
                    unsafe { transmute::<Self::Units, Row>(units) }
                }

                #[inline(always)]
                fn add(self, mut units: Self::Units, row: &Row) -> Self::Units {
                    let other = self.load(row);
                    for part in 0..units.len() {
                        // SAFETY: `self` proves the instruction set.
                        units[part] = unsafe { $add(units[part], other[part]) };
                    }
                    units
                }

                #[inline(always)]
                fn subtract(self, mut units: Self::Units, row: &Row) -> Self::Units {
                    let other = self.load(row);
                    for part in 0..units.len() {
                        // SAFETY: `self` proves the instruction set.
                        units[part] = unsafe { $subtract(units[part], other[part]) };
                    }
                    units
                }

                #[inline(always)]
                fn zero(self) -> $vector {
                    // SAFETY: `self` proves the instruction set.
                    unsafe { $zero() }
                }

                #[inline(always)]
                fn activate(self, mut sum: $vector, units: Self::Units, gains: &Row) -> $vector {
                    let gains = self.load(gains);
                    for part in 0..units.len() {
                        // SAFETY: `self` proves the instruction set.
                        sum = unsafe {
                            let active = $max(units[part], $zero());
                            $add_wide(sum, $multiply_pairs($scale(active, gains[part]), active))
                        };
                    }
                    sum
                }

                #[inline(always)]
                fn total(self, sum: $vector) -> i32 {
                    // SAFETY: both types are plain integers of one size.
                    let parts = unsafe { transmute::<$vector, [i32; size_of::<$vector>() / 4]>(sum) };
                    parts.iter().fold(0, |total: i32, &part| total.wrapping_add(part))
                }
            }
        };
    }

    lanes!(
        Avx2,
        __m256i,
        _mm256_setzero_si256,
        _mm256_add_epi16,
        _mm256_sub_epi16,
        _mm256_max_epi16,
        _mm256_mulhrs_epi16,
        _mm256_madd_epi16,
        _mm256_add_epi32
    );
    lanes!(
        Avx512,
        __m512i,
        _mm512_setzero_si512,
        _mm512_add_epi16,
        _mm512_sub_epi16,
        _mm512_max_epi16,
        _mm512_mulhrs_epi16,
        _mm512_madd_epi16,
        _mm512_add_epi32
    );
}

/// Evaluates `$body` with `$lanes` bound to the widest [`Lanes`] that `$tier` allows.
macro_rules! with_lanes {
    ($tier:expr, |$lanes:ident| $body:expr) => {
        'chosen: {
            let _tier: gridwright_base::Vectors = $tier;
            #[cfg(target_arch = "x86_64")]
            {
                use $crate::network::lanes::x86::{Avx2, Avx512};
                if let Some($lanes) = Avx512::new(_tier) {
                    break 'chosen $lanes.run(
                        #[inline(always)]
                        || $body,
                    );
                }
                if let Some($lanes) = Avx2::new(_tier) {
                    break 'chosen $lanes.run(
                        #[inline(always)]
                        || $body,
                    );
                }
            }
            let $lanes = $crate::network::lanes::Portable;
            // Elsewhere than on x86 nothing else uses the label.
            let portable = $body;
            break 'chosen portable;
        }
    };
}
pub(super) use with_lanes;
