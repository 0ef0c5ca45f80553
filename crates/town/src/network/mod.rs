//! The learned evaluation: how much trouble a board is in.
//!
//! Every building has a small network of its own, chosen by its level, that looks at the 7 × 7 cells around
//! it and at the coming queue. A board's trouble is the sum over its buildings. Nothing in it depends on the
//! board's shape or on the point table. `cargo xtask train` learns the weights by self-play.

mod accumulator;
mod context;
mod features;
mod geometry;
mod row;
#[cfg(test)]
mod tests;
mod weights;

pub use accumulator::{Accumulator, Change};
pub use context::Context;
pub use features::Features;
pub use geometry::{Geometry, SLOTS, mirror, slots_of};
pub use row::{Row, UNITS};
pub use weights::{ANCHORS, GAIN_ONE, INPUT_ONE, Network, TROUBLE_ONE};

pub use crate::board::merge::{Building, Spot, TOP};
