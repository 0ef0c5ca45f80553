//! The learned evaluation: how much trouble a board is in.
//!
//! Every building has a small network of its own, chosen by its level, that looks at the 7 × 7 cells around
//! it and at the coming queue. A board's trouble is the sum over its buildings. Nothing in it depends on the
//! board's shape or on the point table. `cargo xtask train` learns the weights by self-play.

mod bench;
mod frame;
mod lanes;
mod network;
mod outlook;
#[cfg(test)]
mod tests;

pub use bench::{Bench, Change};
pub use frame::{Building, Frame, SLOTS, Spot, TOP, mirror, slots_of};
pub use lanes::{Row, UNITS};
pub use network::{ANCHORS, GAIN_ONE, INPUT_ONE, Network, TROUBLE_ONE};
pub use outlook::{Clues, Outlook};
