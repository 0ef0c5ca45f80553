//! A record of what a search looked at, for showing it.

use gridwright_base::Grid;

/// The joint positions that one search held at one depth.
#[derive(Clone, Debug)]
pub struct Layer {
    /// Whether the search ran backwards.
    pub from_goals: bool,
    /// Steps from the end at which the search began.
    pub depth: usize,
    /// The ghosts that it moved jointly.
    pub agents: Vec<usize>,
    pub states: u64,
    /// For each of `agents`, in how many of the states it stands on each cell.
    pub presence: Vec<Grid<u32>>,
}
