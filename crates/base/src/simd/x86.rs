//! [`Simd`] in AVX2 and AVX-512. A row of a tile is one 128-bit lane, so each neighbour is one alignment away.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Kernel, Lanes, Portable, Simd};
use crate::Vectors;

pub(super) fn dispatch<K: Kernel>(vectors: Vectors, kernel: K) -> K::Output {
    match vectors.min(Vectors::detect()) {
        Vectors::Avx512 => Vectors::Avx512.run(
            #[inline(always)]
            || kernel.run(Avx512),
        ),
        Vectors::Avx2 => Vectors::Avx2.run(
            #[inline(always)]
            || kernel.run(Avx2),
        ),
        Vectors::Portable => kernel.run(Portable),
    }
}

/// Made only by [`dispatch`], so holding one proves that its instructions can run.
#[derive(Clone, Copy)]
struct Avx2;

#[derive(Clone, Copy)]
struct Avx512;

/// Defines methods of [`Simd`] whose bodies call intrinsics.
macro_rules! methods {
    ($(fn $name:ident($($argument:ident: $kind:ty),*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $kind),*) -> $result {
            // SAFETY: `self` proves that the instructions can run. A vector and `Lanes` are both 64 bytes, of
            // which any pattern is valid.
            unsafe { $body }
        }
    )*};
}

type Whole = __m512i;

impl Simd for Avx512 {
    type Vector = Whole;
    type Sums = Whole;

    methods! {
        fn load(lanes: &Lanes) -> Whole { transmute::<Lanes, Whole>(*lanes) }
        fn store(vector: Whole) -> Lanes { transmute::<Whole, Lanes>(vector) }
        fn splat(value: u16) -> Whole { _mm512_set1_epi16(value as i16) }
        fn add(a: Whole, b: Whole) -> Whole { _mm512_adds_epu16(a, b) }
        fn subtract(a: Whole, b: Whole) -> Whole { _mm512_subs_epu16(a, b) }
        fn min(a: Whole, b: Whole) -> Whole { _mm512_min_epu16(a, b) }
        fn max(a: Whole, b: Whole) -> Whole { _mm512_max_epu16(a, b) }
        fn multiply(a: Whole, b: Whole) -> Whole { _mm512_mullo_epi16(a, b) }
        fn scale(a: Whole, b: Whole) -> Whole { _mm512_mulhrs_epi16(a, b) }
        fn add_where(a: Whole, b: Whole, flags: Whole, bits: u16) -> Whole {
            _mm512_mask_adds_epu16(a, _mm512_test_epi16_mask(flags, _mm512_set1_epi16(bits as i16)), a, b)
        }
        fn keep_below(a: Whole, key: Whole, limit: Whole) -> (Whole, u32) {
            let kept = _mm512_cmplt_epu16_mask(key, limit);
            (_mm512_mask_mov_epi16(_mm512_set1_epi16(-1), kept, a), kept)
        }
        fn beside(own: Whole, sides: [Whole; 4]) -> [Whole; 4] {
            [
                _mm512_alignr_epi64::<6>(own, sides[0]),
                _mm512_alignr_epi8::<14>(own, sides[1]),
                _mm512_alignr_epi8::<2>(sides[2], own),
                _mm512_alignr_epi64::<2>(sides[3], own),
            ]
        }
        fn prefetch(lanes: &Lanes) -> () { _mm_prefetch::<_MM_HINT_T0>(lanes.0.as_ptr().cast()) }
        fn wrapping_add(a: Whole, b: Whole) -> Whole { _mm512_add_epi16(a, b) }
        fn wrapping_subtract(a: Whole, b: Whole) -> Whole { _mm512_sub_epi16(a, b) }
        fn no_sums() -> Whole { _mm512_setzero_si512() }
        fn add_squares(sums: Whole, a: Whole, shares: Whole) -> Whole {
            let positive = _mm512_max_epi16(a, _mm512_setzero_si512());
            _mm512_add_epi32(sums, _mm512_madd_epi16(_mm512_mulhrs_epi16(positive, shares), positive))
        }
        fn total(sums: Whole) -> i32 { _mm512_reduce_add_epi32(sums) }
    }
}

type Halves = [__m256i; 2];

macro_rules! both {
    ($intrinsic:ident, $a:expr, $b:expr) => {
        [$intrinsic($a[0], $b[0]), $intrinsic($a[1], $b[1])]
    };
}

impl Simd for Avx2 {
    type Vector = Halves;
    type Sums = __m256i;

    methods! {
        fn load(lanes: &Lanes) -> Halves { transmute::<Lanes, Halves>(*lanes) }
        fn store(vector: Halves) -> Lanes { transmute::<Halves, Lanes>(vector) }
        fn splat(value: u16) -> Halves { [_mm256_set1_epi16(value as i16); 2] }
        fn add(a: Halves, b: Halves) -> Halves { both!(_mm256_adds_epu16, a, b) }
        fn subtract(a: Halves, b: Halves) -> Halves { both!(_mm256_subs_epu16, a, b) }
        fn min(a: Halves, b: Halves) -> Halves { both!(_mm256_min_epu16, a, b) }
        fn max(a: Halves, b: Halves) -> Halves { both!(_mm256_max_epu16, a, b) }
        fn multiply(a: Halves, b: Halves) -> Halves { both!(_mm256_mullo_epi16, a, b) }
        fn scale(a: Halves, b: Halves) -> Halves { both!(_mm256_mulhrs_epi16, a, b) }
        fn add_where(a: Halves, b: Halves, flags: Halves, bits: u16) -> Halves {
            let raised = both!(_mm256_and_si256, flags, [_mm256_set1_epi16(bits as i16); 2]);
            let extra = both!(_mm256_sign_epi16, b, raised);
            both!(_mm256_adds_epu16, a, extra)
        }
        fn keep_below(a: Halves, key: Halves, limit: Halves) -> (Halves, u32) {
            let larger = both!(_mm256_max_epu16, key, limit);
            let dropped = both!(_mm256_cmpeq_epi16, larger, key);
            let bytes = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi16(dropped[0], dropped[1]));
            (both!(_mm256_or_si256, a, dropped), !_mm256_movemask_epi8(bytes) as u32)
        }
        fn beside(own: Halves, sides: [Halves; 4]) -> [Halves; 4] {
            let middle = _mm256_permute2x128_si256::<0x21>(own[0], own[1]);
            [
                [_mm256_permute2x128_si256::<0x21>(sides[0][1], own[0]), middle],
                [_mm256_alignr_epi8::<14>(own[0], sides[1][0]), _mm256_alignr_epi8::<14>(own[1], sides[1][1])],
                [_mm256_alignr_epi8::<2>(sides[2][0], own[0]), _mm256_alignr_epi8::<2>(sides[2][1], own[1])],
                [middle, _mm256_permute2x128_si256::<0x21>(own[1], sides[3][0])],
            ]
        }
        fn prefetch(lanes: &Lanes) -> () { _mm_prefetch::<_MM_HINT_T0>(lanes.0.as_ptr().cast()) }
        fn wrapping_add(a: Halves, b: Halves) -> Halves { both!(_mm256_add_epi16, a, b) }
        fn wrapping_subtract(a: Halves, b: Halves) -> Halves { both!(_mm256_sub_epi16, a, b) }
        fn no_sums() -> __m256i { _mm256_setzero_si256() }
        fn add_squares(sums: __m256i, a: Halves, shares: Halves) -> __m256i {
            let positive = both!(_mm256_max_epi16, a, [_mm256_setzero_si256(); 2]);
            let scaled = both!(_mm256_mulhrs_epi16, positive, shares);
            let [low, high] = both!(_mm256_madd_epi16, scaled, positive);
            _mm256_add_epi32(sums, _mm256_add_epi32(low, high))
        }
        fn total(sums: __m256i) -> i32 { transmute::<__m256i, [i32; 8]>(sums).into_iter().fold(0, i32::wrapping_add) }
    }
}
