//! The one mixer for hashes of boards.

/// Folds `value` into `hash`.
#[inline(always)]
pub(crate) fn mix(hash: u64, value: u64) -> u64 {
    let product = u128::from(hash ^ value ^ 0xBF58_476D_1CE4_E5B9) * 0x9E37_79B9_7F4A_7C15;
    product as u64 ^ (product >> 64) as u64
}
