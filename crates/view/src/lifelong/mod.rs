//! Showing a lifelong fleet, from a result or as it is planned.

mod replay;
mod run;

pub use replay::FleetReplay;
pub use run::{PlayedFleet, answer};
