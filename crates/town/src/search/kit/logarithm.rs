//! A logarithm that decisions may rest on.

/// Close to the binary logarithm, from the bits of the float, and so the same on every machine.
#[inline(always)]
pub fn doublings(ratio: f64) -> f64 {
    (ratio.to_bits() as i64 - 1f64.to_bits() as i64) as f64 / (1u64 << 52) as f64
}
