//! What is asked of a design, and what it comes to.

use super::levels::Levels;
use crate::Action;

/// A move whose tile is yet to be found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct DesignStep {
    pub spot: u32,
    /// The level built or bombed.
    pub level: u8,
    pub action: Action,
}

/// The scarce things that a design may use.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stock {
    /// By the level that each is to merge.
    pub stars: [u16; 10],
    pub bombs: u16,
    /// Tiles of the levels that are too rare to be relied on, but may start a chain that nothing else can.
    pub rare: [u8; 10],
}

/// What a design should aim for, in sixteenths of a level-1 tile.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct DesignWeights {
    /// For each building that it takes off the board, over and above the building's mass.
    pub clearing: i64,
    pub bomb: i64,
    /// Against a step so hemmed in that its tile cannot be made of lower ones.
    pub cramp: i64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Constraints {
    /// The levels that steps may take from the queue. If there is none, stars stand in for level 1.
    pub supplied: Levels,
    /// Whether buildings that already stand may be merged.
    pub claims: bool,
    pub stock: Stock,
    pub prices: DesignWeights,
    /// How many arms that work are compared at each merge.
    pub breadth: u8,
    /// How many arms may fail at each merge.
    pub patience: u8,
    /// How many merges may be tried in all.
    pub fuel: u32,
}

/// What a design takes and gives.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Usage {
    pub worth: i64,
    /// What it takes from the queue.
    pub mass: i64,
    /// The arrival cost of those tiles, if the design had a guide.
    pub cost: u32,
    pub stars: u32,
    pub bombs: u32,
    /// How many standing buildings it merges.
    pub claimed: u32,
    /// What is left of the constraints' stock.
    pub stock: Stock,
}
