//! What the algorithms share. Nothing here knows any of them.

mod logarithm;
mod offer;
mod restart;
mod restart_points;
mod selection;
mod trail;

pub(super) use logarithm::doublings;
pub(super) use offer::{Completion, NODES_TO_REPLAY, offer_completed};
pub(super) use restart::{BackwardBeam, Effort, NODES_A_PLACE, Snapshot, persist};
pub(super) use restart_points::{RestartPoint, RestartPoints};
pub(super) use selection::{Candidate, TopK};
pub(super) use trail::{Link, Trail};

/// The memory for a move in a growing plan, in the best one and as text, with a share of the game itself.
pub(super) const BYTES_A_MOVE: u64 = 64;
