//! A record of what a search looked at, for showing it.

use gridwright_base::{Cell, Grid};

use crate::Puzzle;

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

impl Layer {
    /// Each of `positions` opens with a cell for each of `agents`.
    pub(crate) fn new(
        puzzle: &Puzzle,
        from_goals: bool,
        depth: usize,
        agents: &[usize],
        positions: impl Iterator<Item = impl AsRef<[Cell]>>,
    ) -> Self {
        let presence = vec![Grid::filled(puzzle.maze().size(), 0); agents.len()];
        let mut layer = Self { from_goals, depth, agents: agents.to_vec(), states: 0, presence };
        for position in positions {
            layer.states += 1;
            for (counts, &cell) in layer.presence.iter_mut().zip(position.as_ref()) {
                counts[cell] += 1;
            }
        }
        layer
    }
}
