//! The kernel in vector instructions. A row of a tile is one 128-bit lane, so each neighbour is one
//! alignment away.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::kernel::{FlowCosts, HISTORY_FACTOR_BITS, Step};
use super::signals::Signal;
use crate::graph::tiles::Lanes;
use crate::graph::{Direction, STAY};

#[target_feature(enable = "avx2")]
pub(super) fn run_avx2(step: Step) {
    step.each_tile(
        |around, signals, flow_costs, penalty| relax_avx2(around, signals, flow_costs, penalty),
        |lanes| prefetch(lanes),
    );
}

#[target_feature(enable = "avx512f,avx512bw")]
pub(super) fn run_avx512(step: Step) {
    step.each_tile(
        |around, signals, flow_costs, penalty| relax_avx512(around, signals, flow_costs, penalty),
        |lanes| prefetch(lanes),
    );
}

#[inline]
#[target_feature(enable = "sse")]
fn prefetch(lanes: &Lanes) {
    _mm_prefetch::<_MM_HINT_T0>(lanes.0.as_ptr().cast());
}

#[inline]
#[target_feature(enable = "avx2")]
fn relax_avx2(around: [&Lanes; 5], signals: &Lanes, flow_costs: &FlowCosts, penalty: u16) -> Lanes {
    // SAFETY: both types are 64 bytes, of which any pattern is valid.
    let halves = |lanes: &Lanes| unsafe { std::mem::transmute::<Lanes, [__m256i; 2]>(*lanes) };
    let splat = |value: u16| _mm256_set1_epi16(value as i16);
    let own = halves(around[STAY]);
    // The tile's rows with one above and one below, in pairs.
    let shifted = [
        _mm256_permute2x128_si256::<0x21>(halves(around[0])[1], own[0]),
        _mm256_permute2x128_si256::<0x21>(own[0], own[1]),
        _mm256_permute2x128_si256::<0x21>(own[1], halves(around[3])[0]),
    ];
    let relax_half = |half: usize| {
        let (own, signals) = (own[half], halves(signals)[half]);
        let history = _mm256_srli_epi16::<{ Signal::HISTORY_SHIFT as i32 }>(signals);
        let agents = _mm256_srli_epi16::<{ Signal::AGENTS_SHIFT as i32 }>(signals);
        let agents = _mm256_and_si256(agents, splat(Signal::MAX_AGENTS));
        let conflict =
            _mm256_adds_epu16(_mm256_slli_epi16::<{ HISTORY_FACTOR_BITS as i32 }>(history), splat(penalty));
        let presence = _mm256_adds_epu16(_mm256_mullo_epi16(conflict, agents), history);
        let head_on = _mm256_adds_epu16(conflict, splat(penalty));
        let arrive = |direction: Direction, from: __m256i| {
            let conflict = _mm256_sign_epi16(head_on, _mm256_and_si256(signals, splat(1 << direction)));
            _mm256_adds_epu16(_mm256_adds_epu16(from, halves(&flow_costs[direction])[half]), conflict)
        };
        let upright = _mm256_min_epu16(arrive(0, shifted[half]), arrive(3, shifted[half + 1]));
        let sideways = _mm256_min_epu16(
            arrive(1, _mm256_alignr_epi8::<14>(own, halves(around[1])[half])),
            arrive(2, _mm256_alignr_epi8::<2>(halves(around[2])[half], own)),
        );
        let stay = _mm256_adds_epu16(own, halves(&flow_costs[STAY])[half]);
        _mm256_adds_epu16(_mm256_min_epu16(stay, _mm256_min_epu16(upright, sideways)), presence)
    };
    // SAFETY: as above.
    unsafe { std::mem::transmute::<[__m256i; 2], Lanes>([relax_half(0), relax_half(1)]) }
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
fn relax_avx512(around: [&Lanes; 5], signals: &Lanes, flow_costs: &FlowCosts, penalty: u16) -> Lanes {
    // SAFETY: both types are 64 bytes, of which any pattern is valid.
    let vector = |lanes: &Lanes| unsafe { std::mem::transmute::<Lanes, __m512i>(*lanes) };
    let splat = |value: u16| _mm512_set1_epi16(value as i16);
    let (own, signals) = (vector(around[STAY]), vector(signals));
    let history = _mm512_srli_epi16::<{ Signal::HISTORY_SHIFT }>(signals);
    let agents =
        _mm512_and_si512(_mm512_srli_epi16::<{ Signal::AGENTS_SHIFT }>(signals), splat(Signal::MAX_AGENTS));
    let conflict = _mm512_adds_epu16(_mm512_slli_epi16::<HISTORY_FACTOR_BITS>(history), splat(penalty));
    let presence = _mm512_adds_epu16(_mm512_mullo_epi16(conflict, agents), history);
    let head_on = _mm512_adds_epu16(conflict, splat(penalty));
    let arrive = |direction: Direction, from: __m512i| {
        let cost = _mm512_adds_epu16(from, vector(&flow_costs[direction]));
        _mm512_mask_adds_epu16(cost, _mm512_test_epi16_mask(signals, splat(1 << direction)), cost, head_on)
    };
    let upright = _mm512_min_epu16(
        arrive(0, _mm512_alignr_epi64::<6>(own, vector(around[0]))),
        arrive(3, _mm512_alignr_epi64::<2>(vector(around[3]), own)),
    );
    let sideways = _mm512_min_epu16(
        arrive(1, _mm512_alignr_epi8::<14>(own, vector(around[1]))),
        arrive(2, _mm512_alignr_epi8::<2>(vector(around[2]), own)),
    );
    let stay = _mm512_adds_epu16(own, vector(&flow_costs[STAY]));
    let costs = _mm512_adds_epu16(_mm512_min_epu16(stay, _mm512_min_epu16(upright, sideways)), presence);
    // SAFETY: as above.
    unsafe { std::mem::transmute::<__m512i, Lanes>(costs) }
}
