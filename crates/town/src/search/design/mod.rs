//! Where a high building can be made, how hard that is, and by which moves. Episodes and `regions` both ask.

pub(super) mod designer;
pub(super) mod difficulty;
pub(super) mod shares;
