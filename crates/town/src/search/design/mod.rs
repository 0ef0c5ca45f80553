//! Where a high building can be made, how hard that is, and by which moves. `regions` asks, where a level is scarce.

pub(super) mod designer;
pub(super) mod difficulty;
pub(super) mod shares;
