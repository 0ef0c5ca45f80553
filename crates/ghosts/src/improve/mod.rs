//! Better plans from a legal one, or from shortest paths that conflict.

pub(crate) mod best;
mod links;
pub(crate) mod lns;
pub(crate) mod makespan;
pub(crate) mod replan;
pub(crate) mod sum_of_costs;
pub(crate) mod tidy;

/// `base` to an `exponent`, which is held to the range from 0 to 1. Square roots are the same on every machine, and
/// `powf` is not.
pub(crate) fn power(mut base: f64, exponent: f64) -> f64 {
    const BITS: u32 = 16;
    let digits = ((exponent * f64::from(1 << BITS)) as u32).min((1 << BITS) - 1);
    let mut product = 1.0;
    for bit in (0..BITS).rev() {
        base = base.sqrt();
        product *= if digits >> bit & 1 == 1 { base } else { 1.0 };
    }
    product
}
