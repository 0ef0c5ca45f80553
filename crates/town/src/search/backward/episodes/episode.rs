//! One episode: a stretch of the queue that makes a few goals, and leaves nothing else on the board.
//!
//! The stretch holds more than the goals need, and the rest goes to waste, so it can end with any tile that
//! suits the last merge.

use super::goal::{Goal, Kind};
use crate::Position;
use crate::board::PaddedBoard;
use crate::search::design::difficulty::Difficulty;

pub(super) struct Episode<'a> {
    pub position: &'a Position<'a>,
    pub board: &'a PaddedBoard,
    pub difficulty: &'a Difficulty,
    pub goals: Vec<(Goal, Kind)>,
    /// The bombs that it may spend on waste.
    pub bombs: u32,
    /// The share of its mass that it is expected to waste.
    pub waste: f64,
    /// The share of the queue that the agenda has use for.
    pub haste: f64,
    /// How often the same way to play it has failed.
    pub failures: usize,
}

/// The place of the tile that could not be taken back. The first few are the same in every stretch.
pub(super) struct Stuck(pub usize);

impl Stuck {
    pub const ELSEWHERE: Self = Self(usize::MAX);
}
