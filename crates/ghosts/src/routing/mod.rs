//! The cheapest path of one agent through space and time, among the paths of the others.
//!
//! [`space`] numbers the cells, [`reservations`] counts who is where and when, a cost model such as [`congestion`]
//! puts a price on each move, and the [`sweep`] finds the cheapest path at those prices.

mod band;
pub(crate) mod congestion;
pub(crate) mod distances;
pub(crate) mod reservations;
pub(crate) mod space;
pub(crate) mod sweep;
#[cfg(test)]
mod tests;
pub(crate) mod timetable;
pub(crate) mod visits;
