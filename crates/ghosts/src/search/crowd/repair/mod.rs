//! Plans of a fixed length, by negotiation.
//!
//! Every agent has a path that reaches its goal by the horizon, but paths may conflict. One agent in conflict
//! after another takes its cheapest path, and each place and time where it was in conflict grows dearer, until
//! those who have another way take it. Circuit routers settle wires so (McMurchie and Ebeling, 1995).

mod ground;
mod grudges;
mod kernel;
mod layer;
mod negotiation;
mod region;
mod router;
mod table;
#[cfg(test)]
mod tests;
mod tidy;
mod tolls;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(super) use ground::Ground;
pub(super) use negotiation::Negotiation;
pub(super) use tidy::tidy;
