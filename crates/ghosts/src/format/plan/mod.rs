//! Plans as text: the formats that researchers' tools read, and one for people.
//!
//! A file may hold the plans of several cases, one after another.

mod draft;
mod json;
mod lines;
mod notation;
mod paths;
mod read;
mod schedule;
pub mod tracker;
mod write;

pub use draft::Draft;
pub use notation::{Format, letter, step_of};
pub use paths::{orientation_hint, padded, size_fault};
pub use read::Plans;
pub use write::write;

#[cfg(test)]
mod tests;
