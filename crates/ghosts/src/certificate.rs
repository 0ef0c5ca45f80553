//! Prices that prove a bound on the sum of costs, and the plain code that works the bound out.
//!
//! Each price is for a set of moves of which a legal plan makes only so many, most often one. Its sum of costs is
//! therefore at least what its agents would pay on their cheapest paths, less the most that a legal plan can pay.
//! That holds for any prices, so nothing here trusts, or shares code with, the search that chose them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::num::NonZero;

use gridwright_base::{Cell, Grid};
use hashbrown::HashMap;

use crate::{Agent, Maze, Puzzle};

/// The search for one agent's cheapest path may hold so many states, and so many more for each price and cut.
/// Our own certificates need far fewer, but one late price could ask for every cell at every time.
const STATES: usize = 1 << 19;
const STATES_A_PRICE: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certificate {
    /// What each step before an agent's arrival costs.
    pub step: NonZero<u16>,
    pub prices: Vec<Price>,
    pub cuts: Vec<Cut>,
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

/// A price that only two agents pay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    pub shape: Shape,
    pub agents: [u16; 2],
    pub time: u16,
    pub cells: [Cell; 2],
    pub amount: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// The first agent pays for going from the first cell to the second in the step that ends at `time`, which may be
    /// a wait on its goal. The second pays for any step then that has the same start, the same end, or both exchanged.
    Step,
    /// The first pays for moving from the first cell to the second, in the step that ends at `time` or the next. The
    /// second pays for the opposite move then. Neither can move so twice, and if both did, they would meet.
    Corridor,
    /// The cells are opposite corners, and a cell is due at `time` plus its distance from the first. The first agent
    /// pays for each move, on time and toward the second corner, out of the first row and into the last. The second
    /// pays so for the columns. Whoever is late stays late, and with all four moves they would meet where they cross.
    Rectangle,
}

impl Shape {
    /// How often a legal plan can pay.
    pub fn capacity(self) -> u16 {
        if self == Self::Rectangle { 3 } else { 1 }
    }
}

impl Cut {
    /// How often its agent number `side` pays for the step that ends at `time`.
    fn dues(self, side: usize, time: usize, from: Cell, to: Cell) -> u64 {
        let ([first, second], own_time) = (self.cells, usize::from(self.time));
        let is_due = match (self.shape, side) {
            (Shape::Step, 0) => time == own_time && [from, to] == self.cells,
            (Shape::Step, _) => {
                time == own_time && (from == first || to == second || [to, from] == self.cells)
            }
            (Shape::Corridor, _) => {
                (own_time..=own_time + 1).contains(&time)
                    && from != to
                    && [from, to][side] == first
                    && [to, from][side] == second
            }
            (Shape::Rectangle, _) => {
                let is_on_time = |cell: Cell, time: usize| {
                    first.distance(cell) + cell.distance(second) == first.distance(second)
                        && time == own_time + first.distance(cell) as usize
                };
                let line = |cell: Cell| [cell.row, cell.column][side];
                let crosses = is_on_time(from, time - 1) && is_on_time(to, time) && line(from) != line(to);
                return u64::from(crosses && line(from) == line(first))
                    + u64::from(crosses && line(to) == line(second));
            }
        };
        is_due.into()
    }

    /// No later step pays.
    fn last(self) -> usize {
        usize::from(self.time) + self.cells[0].distance(self.cells[1]) as usize
    }
}

/// No prices, which proves the sum of the distances.
impl Default for Certificate {
    fn default() -> Self {
        Self { step: NonZero::<u16>::MIN, prices: Vec::new(), cuts: Vec::new() }
    }
}

impl Certificate {
    /// No plan for `puzzle` has a smaller sum of costs. `None` if walls part an agent from its goal.
    ///
    /// Where an agent's cheapest path is out of reach, what it is known to cost at least is taken instead.
    pub fn bound(&self, puzzle: &Puzzle) -> Option<u64> {
        let mut tariff =
            Tariff { step: self.step.get().into(), last: 0, by_end: HashMap::new(), cuts: HashMap::new() };
        let mut charged: u64 = self.prices.iter().map(|price| u64::from(price.amount)).sum();
        for &cut in self.cuts.iter().filter(|cut| cut.agents[0] != cut.agents[1]) {
            tariff.last = tariff.last.max(cut.last());
            charged += u64::from(cut.amount) * u64::from(cut.shape.capacity());
            for side in 0..2 {
                tariff.cuts.entry(cut.agents[side].into()).or_default().push((cut, side));
            }
        }
        for &price in &self.prices {
            tariff.last = tariff.last.max(price.time.into());
            for end in [price.cell].into_iter().chain(price.across.filter(|&across| across != price.cell)) {
                tariff.by_end.entry((price.time.into(), end)).or_default().push(price);
            }
        }
        let (mut paid, mut states) = (0, STATES + STATES_A_PRICE * (self.prices.len() + self.cuts.len()));
        for (number, &agent) in puzzle.agents().iter().enumerate() {
            paid += tariff.cheapest(puzzle.maze(), number, agent, &mut states)?;
        }
        Some(paid.saturating_sub(charged).div_ceil(tariff.step))
    }
}

struct Tariff {
    step: u64,
    /// Later steps are free of prices.
    last: usize,
    by_end: HashMap<(usize, Cell), Vec<Price>>,
    /// Each agent's cuts, and which of their two agents it is.
    cuts: HashMap<usize, Vec<(Cut, usize)>>,
}

impl Tariff {
    fn price(&self, agent: usize, time: usize, from: Cell, to: Cell) -> u64 {
        let prices = self.by_end.get(&(time, to)).into_iter().flatten();
        let prices = prices.filter(|price| price.is_due(from, to)).map(|price| u64::from(price.amount));
        let cuts = self.cuts.get(&agent).into_iter().flatten();
        prices.chain(cuts.map(|&(cut, side)| cut.dues(side, time, from, to) * u64::from(cut.amount))).sum()
    }

    /// A* over cells and times. An agent on its goal may stay for good, and then pays for those waits. A search that
    /// runs out of `states` leaves fewer to the next, so that all of them together are quick too.
    fn cheapest(
        &self,
        maze: &Maze,
        agent: usize,
        Agent { start, goal }: Agent,
        states: &mut usize,
    ) -> Option<u64> {
        let distances = distances_to(maze, goal);
        let estimate = |cell: Cell| distances[cell].map(|distance| distance * self.step);
        let mut staying = vec![0; self.last + 1];
        for time in (0..self.last).rev() {
            staying[time] = staying[time + 1] + self.price(agent, time + 1, goal, goal);
        }
        let (mut queue, mut reached) =
            (BinaryHeap::from([(Reverse(estimate(start)?), 0, start.row, start.column)]), HashMap::new());
        let mut cheapest = u64::MAX;
        while let Some((Reverse(total), time, row, column)) = queue.pop().filter(|entry| entry.0.0 < cheapest)
        {
            let cell = Cell::new(row, column);
            if time == self.last {
                return Some(total);
            }
            if reached.len() >= *states {
                *states -= *states / 4;
                return Some(total);
            }
            if reached.get(&(time, cell)).is_some_and(|&least| least < total) {
                continue;
            }
            if cell == goal {
                cheapest = cheapest.min(total + staying[time]);
            }
            for next in maze.neighbours(cell).chain([cell]) {
                let paid = total - estimate(cell)? + self.step + self.price(agent, time + 1, cell, next);
                let (total, least) =
                    (paid + estimate(next)?, reached.entry((time + 1, next)).or_insert(u64::MAX));
                if total < *least {
                    *least = total;
                    queue.push((Reverse(total), time + 1, next.row, next.column));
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

#[cfg(test)]
mod tests {
    use gridwright_base::{Random, Size};

    use super::*;
    use crate::Plan;

    /// Two short walks in a small hall, mostly heading one diagonal way, that keep the rules.
    fn legal_walks(random: &mut Random) -> [Vec<Cell>; 2] {
        let maze = Maze::new(Grid::filled(Size::new(3, 4), true));
        let cells = Vec::from_iter(maze.open_cells());
        loop {
            let heading = random.pick(&cells);
            let walks = [(); 2].map(|()| {
                let mut walk = vec![random.pick(&cells)];
                for _ in 0..5 {
                    let here = walk[walk.len() - 1];
                    let ways = Vec::from_iter(maze.neighbours(here).chain([here]));
                    let choices = [(); 2].map(|()| random.pick(&ways));
                    walk.extend(choices.into_iter().min_by_key(|cell| cell.distance(heading)));
                }
                walk
            });
            let agents = walks.iter().map(|walk| Agent { start: walk[0], goal: walk[5] }).collect();
            if Puzzle::new(maze.clone(), agents)
                .is_ok_and(|it| it.check(&Plan { paths: walks.to_vec() }).is_ok())
            {
                return walks;
            }
        }
    }

    #[test]
    fn one_late_price_gets_a_true_bound_without_a_search_of_every_time() {
        let (start, goal) = (Cell::new(0, 0), Cell::new(0, 1));
        let hall = Maze::new(Grid::filled(Size::new(64, 64), true));
        let prices = vec![Price { time: u16::MAX, cell: goal, across: None, amount: u16::MAX }];
        let certificate = Certificate { prices, ..Certificate::default() };
        assert!(certificate.bound(&Puzzle::new(hall, vec![Agent { start, goal }]).unwrap()).unwrap() <= 1);
    }

    #[test]
    fn legal_walks_pay_a_cut_as_often_as_its_capacity_and_never_more() {
        let (mut random, cells) = (Random::new(0), Vec::from_iter(Size::new(3, 4).cells()));
        let samples = Vec::from_iter((0..3_000).map(|_| legal_walks(&mut random)));
        for shape in [Shape::Step, Shape::Corridor, Shape::Rectangle] {
            let mut most = 0;
            for (&first, &second) in cells.iter().flat_map(|first| cells.iter().map(move |it| (first, it))) {
                for (time, walks) in (0..3).flat_map(|time| samples.iter().map(move |it| (time, it))) {
                    let cut = Cut { shape, agents: [0, 1], time, cells: [first, second], amount: 1 };
                    let dues = |side: usize, time: usize| {
                        cut.dues(side, time, walks[side][time - 1], walks[side][time])
                    };
                    most = most.max((1..=5).map(|time| dues(0, time) + dues(1, time)).sum());
                    assert!((cut.last() + 1..=5).all(|time| dues(0, time) + dues(1, time) == 0));
                }
            }
            assert_eq!(most, u64::from(shape.capacity()), "{shape:?}");
        }
    }
}
