//! Every legal step from a joint position.

use gridwright_base::{Budget, Cell};

use crate::{Maze, Puzzle};

/// Stay, or go up, left, right or down.
const MOVES: [(i16, i16); 5] = [(0, 0), (-1, 0), (0, -1), (0, 1), (1, 0)];

/// Counts through the agents' moves as an odometer does, skipping every prefix that holds a conflict.
pub(super) struct Steps<'a> {
    maze: &'a Maze,
    from: Vec<Cell>,
    to: Vec<Cell>,
    /// How many of its moves each agent has tried.
    tried: Vec<u8>,
    agent: usize,
}

impl<'a> Steps<'a> {
    pub(super) fn new(puzzle: &'a Puzzle) -> Self {
        let count = puzzle.agents().len();
        let cells = vec![Cell::default(); count];
        Self { maze: puzzle.maze(), from: cells.clone(), to: cells, tried: vec![0; count], agent: 0 }
    }

    pub(super) fn restart(&mut self, from: &[Cell]) {
        self.from.copy_from_slice(from);
        (self.agent, self.tried[0]) = (0, 0);
    }

    /// The position after the next step; `None` after the last, or at a limit.
    pub(super) fn next(&mut self, budget: &mut Budget) -> Option<&[Cell]> {
        loop {
            let agent = self.agent;
            let Some(&(down, right)) = MOVES.get(usize::from(self.tried[agent])) else {
                self.agent = agent.checked_sub(1)?;
                continue;
            };
            self.tried[agent] += 1;
            let from = self.from[agent];
            let to = Cell::new(from.row.wrapping_add_signed(down), from.column.wrapping_add_signed(right));
            if !self.maze.is_open(to) {
                continue;
            }
            if !budget.spend(1 + agent as u64 / 16) {
                return None;
            }
            let conflicts =
                |other: usize| self.to[other] == to || (self.from[other], self.to[other]) == (to, from);
            if (0..agent).any(conflicts) {
                continue;
            }
            self.to[agent] = to;
            if agent + 1 == self.to.len() {
                return Some(&self.to);
            }
            self.agent += 1;
            self.tried[agent + 1] = 0;
        }
    }
}
