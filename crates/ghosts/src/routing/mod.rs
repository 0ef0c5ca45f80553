//! The cheapest path of one agent through space and time, among the paths of the others.

pub(crate) mod distances;
pub(crate) mod reservations;
pub(crate) mod simd;
pub(crate) mod space;
pub(crate) mod sweep;
pub(crate) mod timetable;
pub(crate) mod visits;
