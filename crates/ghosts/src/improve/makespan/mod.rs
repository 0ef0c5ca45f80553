//! Plans of a fixed length, by negotiation.
//!
//! Every agent has a path that reaches its goal by the horizon, but paths may conflict. One agent in conflict
//! after another takes its cheapest path, and each place and time where it was in conflict grows dearer, until
//! those who have another way take it. Circuit routers settle wires so (PathFinder: McMurchie and Ebeling, 1995).

mod context;
pub(crate) mod descent;
mod flow;
pub(crate) mod horizon;
mod kernel;
mod region;
mod request;
mod rerouting;
mod rivals;
mod router;
mod signals;
mod table;
#[cfg(test)]
mod tests;
mod tidy;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use context::Context;
pub(crate) use rerouting::Negotiation;
pub(crate) use tidy::tidy;
