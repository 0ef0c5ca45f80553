//! A bound on the sum of costs: no agent arrives sooner than it would alone.

use gridwright_base::{Cell, Grid, Outcome};

use crate::{Agent, Maze, Objective, Puzzle};

/// About a tenth of a second. It is counted in cells, not by the clock, so that the bound always repeats.
const MAX_CELLS_VISITED: u64 = 10_000_000;

/// No plan, of any makespan, has a smaller sum of costs.
///
/// This is the sum of the agents' distances. On a huge puzzle the later agents' distances ignore the walls.
pub fn sum_of_costs_bound(puzzle: &Puzzle) -> u64 {
    let mut walker = Walker::new(puzzle.maze(), MAX_CELLS_VISITED);
    let distance = |&agent: &Agent| walker.distance(agent).unwrap_or(0);
    puzzle.agents().iter().map(distance).map(u64::from).sum()
}

impl Puzzle {
    /// The exact sum of the agents' distances, or `None` if walls part one from its goal.
    pub fn sum_of_distances(&self) -> Option<u64> {
        let mut walker = Walker::new(self.maze(), u64::MAX);
        self.agents().iter().map(|&agent| walker.distance(agent).map(u64::from)).sum()
    }
}

/// The same as [`sum_of_costs_bound`], or the bound of `outcome` if that speaks of the sum of costs.
pub fn known_sum_of_costs_bound<Plan>(puzzle: &Puzzle, outcome: &Outcome<Plan>) -> u64 {
    if outcome.objective == Objective::SumOfCosts.name() {
        outcome.bound as u64
    } else {
        sum_of_costs_bound(puzzle)
    }
}

impl Puzzle {
    /// The agents' distances, for as many of the first as an `allowance` of visits to cells will cover.
    pub fn distances(&self, allowance: u64) -> Vec<u32> {
        let mut walker = Walker::new(self.maze(), allowance);
        self.agents()
            .iter()
            .map_while(|&agent| walker.distance(agent).filter(|_| walker.allowance > 0))
            .collect()
    }
}

/// A* for one agent after another. A step changes the estimate by 0 or 2, so two stacks are the whole queue.
struct Walker<'a> {
    maze: &'a Maze,
    /// The number of the last search that expanded each cell.
    expanded: Grid<u16>,
    searches: u16,
    /// How many more cells it may visit.
    allowance: u64,
}

impl<'a> Walker<'a> {
    fn new(maze: &'a Maze, allowance: u64) -> Self {
        Self { maze, expanded: Grid::filled(maze.size(), 0), searches: 0, allowance }
    }

    /// The agent's distance, or as much as is proved of it once the allowance is spent.
    fn distance(&mut self, Agent { start, goal }: Agent) -> Option<u32> {
        self.searches += 1;
        let mut estimate = start.distance(goal);
        let (mut level, mut longer): (Vec<Cell>, Vec<Cell>) = (vec![start], Vec::new());
        while !level.is_empty() {
            while let Some(cell) = level.pop() {
                if cell == goal || self.allowance == 0 {
                    return Some(estimate);
                }
                if std::mem::replace(&mut self.expanded[cell], self.searches) == self.searches {
                    continue;
                }
                self.allowance -= 1;
                let left = cell.distance(goal);
                for side in self.maze.neighbours(cell).filter(|&side| self.expanded[side] != self.searches) {
                    if side.distance(goal) < left { level.push(side) } else { longer.push(side) }
                }
            }
            std::mem::swap(&mut level, &mut longer);
            estimate += 2;
        }
        None
    }
}
