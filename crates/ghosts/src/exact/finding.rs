//! The result of an exact search.

use crate::graph::Timeline;

/// What an exact search found out about some agents.
pub(super) enum Finding {
    /// A plan for them that is their shortest, or else no longer than the known bound.
    Plan(Timeline),
    /// They have no plan shorter than this.
    AtLeast(u32),
    /// They have no plan.
    Unsolvable,
}

impl Finding {
    /// The ceiling of a search that takes a plan of any length.
    pub const NO_CEILING: u32 = u32::MAX;

    /// What follows when a search has found no plan of fewer than `ceiling` steps.
    pub fn exhausted(ceiling: u32) -> Self {
        if ceiling == Self::NO_CEILING { Self::Unsolvable } else { Self::AtLeast(ceiling) }
    }
}
