//! What to generate, and why it may be impossible.

use gridwright_base::Size;

use crate::Invalid;

/// A kind of maze. Each has a border of wall and connected corridors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Tree,
    Corridor,
    Snake,
    Loops,
    Halls,
    Crowded,
}

impl Shape {
    pub const ALL: [Self; 6] =
        [Self::Tree, Self::Corridor, Self::Snake, Self::Loops, Self::Halls, Self::Crowded];

    pub fn name(self) -> &'static str {
        match self {
            Self::Tree => "tree",
            Self::Corridor => "corridor",
            Self::Snake => "snake",
            Self::Loops => "loops",
            Self::Halls => "halls",
            Self::Crowded => "crowded",
        }
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::Tree => "branching corridors, as in the contest",
            Self::Corridor => "one winding corridor with few passing places",
            Self::Snake => "a corridor that runs to and fro, with few passing places",
            Self::Loops => "corridors with loops",
            Self::Halls => "open floor with pillars",
            Self::Crowded => "a room with hardly more cells than letters; often unsolvable",
        }
    }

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
