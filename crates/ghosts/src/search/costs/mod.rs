//! The search for the least sum of costs, from any legal plan.
//!
//! | finds plans | proves bounds | what they stand on |
//! |---|---|---|
//! | [`negotiation`], [`neighbourhood`] | [`lagrangian`], [`cores`], [`joint`] | [`sweep`], [`traffic`], [`visits`], [`best`] |
//!
//! Only [`portfolio`] names more than one method.

mod best;
mod cores;
mod distances;
mod joint;
mod lagrangian;
mod negotiation;
mod neighbourhood;
mod pair_delays;
mod params;
mod portfolio;
mod rectangle;
mod replan;
mod simd;
mod space;
mod sweep;
#[cfg(test)]
mod tests;
mod timetable;
mod traffic;
mod visits;

pub(super) use portfolio::{Task, improve, tidy};
pub use replan::{replan, still_serves};

/// `base` to an `exponent`, which is held to the range from 0 to 1. Square roots are the same on every machine, and
/// `powf` is not.
fn power(mut base: f64, exponent: f64) -> f64 {
    const BITS: u32 = 16;
    let digits = ((exponent * f64::from(1 << BITS)) as u32).min((1 << BITS) - 1);
    let mut product = 1.0;
    for bit in (0..BITS).rev() {
        base = base.sqrt();
        product *= if digits >> bit & 1 == 1 { base } else { 1.0 };
    }
    product
}
