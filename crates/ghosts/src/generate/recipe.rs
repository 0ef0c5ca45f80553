//! What to generate, and why it may be impossible.

use gridwright_base::Size;

use crate::Invalid;

/// A kind of maze. Each has a border of wall and connected corridors.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case", const_into_str)]
pub enum Shape {
    /// Branching corridors, as in the contest
    Tree,
    /// One winding corridor with few passing places
    Corridor,
    /// A corridor that runs to and fro, with few passing places
    Snake,
    /// Corridors with loops
    Loops,
    /// Open floor with pillars
    Halls,
    /// A room with hardly more cells than letters; often unsolvable
    Crowded,
}

impl Shape {
    /// Whether its puzzles are solvable and their walls as the contest promises.
    pub(super) fn keeps_promises(self) -> bool {
        matches!(self, Self::Tree | Self::Corridor | Self::Snake)
    }
}

/// A family of puzzles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub shape: Shape,
    /// The border included.
    pub size: Size,
    pub ghosts: usize,
}

/// Why no puzzle can be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Impossible {
    #[error("the maze has no room for so many ghosts: ask for fewer than {0}, or for a larger maze")]
    NoRoom(usize),
    #[error(
        "a hard case must keep the contest's promises: a tree, corridor or snake, sides of 4 to 16, up to three ghosts"
    )]
    BeyondContest,
    #[error(transparent)]
    Invalid(#[from] Invalid),
}
