//! First plans, of any length.

mod circulation;
pub(crate) mod direct;
pub(crate) mod lacam;
pub(crate) mod occupancy;
pub(crate) mod pibt;
pub(crate) mod push_and_rotate;
