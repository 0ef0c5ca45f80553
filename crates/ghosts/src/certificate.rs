//! Prices that prove a bound on the sum of costs, and the plain code that works the bound out.
//!
//! Each price is for a set of moves of which a legal plan makes at most one, so a legal plan pays it at most once.
//! Its sum of costs is therefore at least what its agents would pay on their cheapest paths, less all the prices.
//! That holds for any prices, so nothing here trusts, or shares code with, the search that chose them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::num::NonZero;

use gridwright_base::{Cell, Grid};
use hashbrown::{HashMap, HashSet};

use crate::{Agent, Maze, Puzzle};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certificate {
    /// What each step before an agent's arrival costs.
    pub step: NonZero<u16>,
    pub prices: Vec<Price>,
}

/// What an agent pays for the step that ends at `time`, if it ends on `cell`. With a cell `across`, it pays instead
/// for moving between the two, either way, or for waiting on `cell`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Price {
    pub time: u16,
    pub cell: Cell,
    pub across: Option<Cell>,
    pub amount: u16,
}

impl Price {
    fn is_due(self, from: Cell, to: Cell) -> bool {
        match self.across {
            None => to == self.cell,
            Some(across) => {
                [(self.cell, across), (across, self.cell), (self.cell, self.cell)].contains(&(from, to))
            }
        }
    }
}

/// No prices, which proves the sum of the distances.
impl Default for Certificate {
    fn default() -> Self {
        Self { step: NonZero::<u16>::MIN, prices: Vec::new() }
    }
}

impl Certificate {
    /// No plan for `puzzle` has a smaller sum of costs. `None` if walls part an agent from its goal.
    pub fn bound(&self, puzzle: &Puzzle) -> Option<u64> {
        let mut tariff = Tariff { step: self.step.get().into(), last: 0, by_end: HashMap::new() };
        for &price in &self.prices {
            tariff.last = tariff.last.max(price.time.into());
            for end in [price.cell].into_iter().chain(price.across.filter(|&across| across != price.cell)) {
                tariff.by_end.entry((price.time.into(), end)).or_default().push(price);
            }
        }
        let paid: Option<u64> =
            puzzle.agents().iter().map(|&agent| tariff.cheapest(puzzle.maze(), agent)).sum();
        let charged: u64 = self.prices.iter().map(|price| u64::from(price.amount)).sum();
        Some(paid?.saturating_sub(charged).div_ceil(tariff.step))
    }
}

struct Tariff {
    step: u64,
    /// Later steps are free of prices.
    last: usize,
    by_end: HashMap<(usize, Cell), Vec<Price>>,
}

impl Tariff {
    fn price(&self, time: usize, from: Cell, to: Cell) -> u64 {
        let prices = self.by_end.get(&(time, to)).into_iter().flatten();
        prices.filter(|price| price.is_due(from, to)).map(|price| u64::from(price.amount)).sum()
    }

    /// A* over cells and times. An agent on its goal may stay for good, and then pays for those waits.
    fn cheapest(&self, maze: &Maze, Agent { start, goal }: Agent) -> Option<u64> {
        let distances = distances_to(maze, goal);
        let estimate = |cell: Cell| distances[cell].map(|distance| distance * self.step);
        let mut staying = vec![0; self.last + 1];
        for time in (0..self.last).rev() {
            staying[time] = staying[time + 1] + self.price(time + 1, goal, goal);
        }
        let (mut queue, mut done) =
            (BinaryHeap::from([(Reverse(estimate(start)?), 0, start.row, start.column)]), HashSet::new());
        let mut cheapest = u64::MAX;
        while let Some((Reverse(total), time, row, column)) = queue.pop().filter(|entry| entry.0.0 < cheapest)
        {
            let cell = Cell::new(row, column);
            if time == self.last {
                return Some(total);
            }
            if cell == goal {
                cheapest = cheapest.min(total + staying[time]);
            }
            if done.insert((time, cell)) {
                for next in maze.neighbours(cell).chain([cell]) {
                    let paid = total - estimate(cell)? + self.step + self.price(time + 1, cell, next);
                    queue.push((Reverse(paid + estimate(next)?), time + 1, next.row, next.column));
                }
            }
        }
        Some(cheapest)
    }
}

fn distances_to(maze: &Maze, goal: Cell) -> Grid<Option<u64>> {
    let (mut distances, mut queue) = (Grid::filled(maze.size(), None), VecDeque::from([(goal, 0)]));
    distances[goal] = Some(0);
    while let Some((cell, distance)) = queue.pop_front() {
        for next in maze.neighbours(cell) {
            if distances[next].is_none() {
                distances[next] = Some(distance + 1);
                queue.push_back((next, distance + 1));
            }
        }
    }
    distances
}
