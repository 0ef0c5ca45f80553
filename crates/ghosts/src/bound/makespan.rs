//! What a bottleneck proves.

use gridwright_base::Proof;

/// No plan has fewer `steps`.
pub(super) struct Bound {
    pub steps: u32,
    pub proof: Proof,
}
