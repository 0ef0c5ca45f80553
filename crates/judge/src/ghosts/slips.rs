//! Textbook slips in a search that has the rules right.
//!
//! Whether such a search errs on a case depends on the order in which it tries moves and breaks ties, which
//! we cannot know. So each slip is made in several orders. It is named if it gives nearly all of the program's
//! wrong numbers, none of them is beyond it, and it errs far less often on the cases that the program passed.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use gridwright_base::{Cell, Grid, Random};
use gridwright_ghosts::Puzzle;

use super::misreading::{Places, Reading, places};
use super::survey::{Sample, chance_of_all_among};
use super::{Case, Fault};

const ORDERS: u64 = 24;
const LEAST_FAILURES: usize = 4;
const MOST_FAILURES_TRIED: usize = 16;
const MOST_PASSES_TRIED: usize = 48;
/// Larger mazes would take too long.
const MOST_CORRIDOR: usize = 40;
/// The share of the wrong numbers that a slip must give.
const LEAST_MATCHED: f64 = 0.75;
const MOST_CHANCE: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slip {
    AlternatingStates,
    Overestimate,
    ClosingEarly,
}

impl Slip {
    /// Its name, and why it is wrong.
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::AlternatingStates => (
                "a two-way search that alternates states, not layers",
                "The first meeting is then not always on a shortest plan. Finish a whole layer before changing sides.",
            ),
            Self::Overestimate => (
                "an estimate that overestimates",
                "The ghosts move at once, so A* may take the largest of their distances, but not the sum.",
            ),
            Self::ClosingEarly => (
                "A* that closes a state when it first sees it",
                "A shorter way to a state may turn up until it leaves the queue. Keep the lower number of steps.",
            ),
        }
    }

    /// What the slip gives for `case`, in each order.
    fn answers(self, case: &Case) -> impl Iterator<Item = i64> {
        (0..ORDERS).filter_map(move |order| {
            let search = Search::new(&case.puzzle, order);
            match self {
                Self::AlternatingStates => search.two_way(),
                Self::Overestimate => search.best_first(u32::saturating_add, search.habits[1]),
                Self::ClosingEarly => search.best_first(u32::max, false),
            }
        })
    }

    /// Whether it could be `excess` steps off. All find real plans, and the two sides of a search meet within
    /// a layer each of where they should.
    fn can_be_off_by(self, excess: i64) -> bool {
        excess >= 1 && (self != Self::AlternatingStates || excess <= 2)
    }
}

/// The slip that best fits a survey of single cases, and how many of how many wrong numbers it gave.
pub(super) fn likeliest(samples: &[Sample], first: &Sample) -> Option<(Slip, usize, usize)> {
    let (mut failures, mut passes) = (Vec::new(), Vec::new());
    for Sample { file, fault } in samples.iter().chain([first]) {
        match fault.as_ref().map(Fault::number) {
            Some(number) => failures.push((&file.cases[0], number?)),
            None => passes.push(&file.cases[0]),
        }
    }
    let mut slips = vec![Slip::AlternatingStates, Slip::Overestimate, Slip::ClosingEarly];
    slips.retain(|slip| {
        failures.iter().all(|(case, wrong)| slip.can_be_off_by(wrong.saturating_sub(case.answer)))
    });
    let is_tried = |case: &Case| case.ghosts() > 1 && case.corridor() <= MOST_CORRIDOR;
    // A lone ghost in the contest's mazes has one way to its goal, so no slip can mislead it.
    if failures.iter().any(|(case, _)| case.ghosts() == 1) {
        return None;
    }
    let failures: Vec<_> =
        failures.into_iter().filter(|(case, _)| is_tried(case)).take(MOST_FAILURES_TRIED).collect();
    let passes: Vec<_> = passes.into_iter().filter(|case| is_tried(case)).take(MOST_PASSES_TRIED).collect();
    let fit = |slip: Slip| {
        let matched =
            failures.iter().filter(|(case, wrong)| slip.answers(case).any(|one| one == *wrong)).count();
        if matched < LEAST_FAILURES || (matched as f64) < LEAST_MATCHED * failures.len() as f64 {
            return None;
        }
        let at_risk = passes.iter().filter(|case| slip.answers(case).any(|one| one != case.answer)).count();
        let chance = chance_of_all_among(matched, matched + at_risk, matched + passes.len());
        (chance <= MOST_CHANCE).then_some((chance, slip, matched))
    };
    let (_, slip, matched) =
        slips.into_iter().filter_map(fit).min_by(|one, other| one.0.total_cmp(&other.0))?;
    Some((slip, matched, failures.len()))
}

/// One way of writing the searches.
struct Search<'a> {
    puzzle: &'a Puzzle,
    /// Where each of wait, up, down, left and right comes in the order of moves.
    ranks: [u8; 5],
    /// Choices that programs make either way.
    habits: [bool; 3],
    /// Whether equal estimates go by age, by position or by steps.
    tie_break: usize,
    /// Counted from 1 for an open cell. The corner, where missing ghosts stand, is 0.
    numbers: Grid<usize>,
    cells: usize,
}

impl<'a> Search<'a> {
    fn new(puzzle: &'a Puzzle, order: u64) -> Self {
        let mut ranks = [0, 1, 2, 3, 4];
        Random::new(order).shuffle(&mut ranks);
        let (mut numbers, mut cells) = (Grid::filled(puzzle.maze().size(), 0), 1);
        for cell in puzzle.maze().open_cells() {
            numbers[cell] = cells;
            cells += 1;
        }
        Self {
            puzzle,
            ranks,
            habits: [1, 2, 4].map(|bit| order & bit != 0),
            tie_break: (order / 8) as usize,
            numbers,
            cells,
        }
    }

    fn index(&self, places: &Places) -> usize {
        places.iter().fold(0, |index, &cell| index * self.cells + self.numbers[cell])
    }

    fn table(&self) -> Vec<Option<u16>> {
        vec![None; self.cells.pow(3)]
    }

    fn successors(&self, from: &Places) -> Vec<Places> {
        let rank = |from: Cell, to: Cell| {
            let ways = [from == to, to.row < from.row, to.row > from.row, to.column < from.column, true];
            ways.iter().position(|&is_it| is_it).map(|way| self.ranks[way])
        };
        let mut successors = Vec::new();
        Reading(&[]).each_step(self.puzzle, from, *from, 0, &mut |to| successors.push(to));
        successors.sort_by_cached_key(|to| [0, 1, 2].map(|ghost| rank(from[ghost], to[ghost])));
        successors
    }

    fn two_way(&self) -> Option<i64> {
        let [meets_on_taking, picks_shorter_queue, _] = self.habits;
        let ends = [places(self.puzzle, |agent| agent.start), places(self.puzzle, |agent| agent.goal)];
        let (mut queues, mut steps) = (ends.map(|end| VecDeque::from([end])), [self.table(), self.table()]);
        for side in 0..2 {
            steps[side][self.index(&ends[side])] = Some(0);
        }
        for turn in 0.. {
            let side =
                if picks_shorter_queue { usize::from(queues[1].len() < queues[0].len()) } else { turn % 2 };
            let from = queues[side].pop_front()?;
            let so_far = steps[side][self.index(&from)]?;
            if let Some(rest) = steps[1 - side][self.index(&from)] {
                return Some((so_far + rest).into());
            }
            for to in self.successors(&from) {
                let index = self.index(&to);
                if let Some(rest) = steps[1 - side][index].filter(|_| !meets_on_taking) {
                    return Some((so_far + 1 + rest).into());
                }
                if steps[side][index].is_none() {
                    steps[side][index] = Some(so_far + 1);
                    queues[side].push_back(to);
                }
            }
        }
        None
    }

    /// A*, whose estimate is the ghosts' distances put together by `combine`.
    fn best_first(&self, combine: fn(u32, u32) -> u32, reopens: bool) -> Option<i64> {
        let [ignores_walls, _, takes_last] = self.habits;
        let (maze, agents) = (self.puzzle.maze(), self.puzzle.agents());
        let distances: Vec<Grid<u32>> = agents
            .iter()
            .map(|agent| match ignores_walls {
                true => Grid::from_fn(maze.size(), |cell| cell.distance(agent.goal)),
                false => super::cases::distances_to(maze, agent.goal),
            })
            .collect();
        let estimate = |places: &Places| {
            distances.iter().zip(places).map(|(to_goal, &cell)| to_goal[cell]).fold(0, combine)
        };
        let (start, mut steps) = (places(self.puzzle, |agent| agent.start), self.table());
        steps[self.index(&start)] = Some(0);
        let (mut open, mut age) = (BinaryHeap::from([Reverse((0, 0, 0, start))]), 0);
        while let Some(Reverse((_, _, so_far, from))) = open.pop() {
            if estimate(&from) == 0 {
                return Some(so_far.into());
            }
            if steps[self.index(&from)] != Some(so_far) {
                continue;
            }
            for to in self.successors(&from) {
                let known = &mut steps[self.index(&to)];
                if known.is_none_or(|known| reopens && so_far + 1 < known) {
                    *known = Some(so_far + 1);
                    age += 1;
                    let rank = [age, self.index(&to) as i64, so_far.into()][self.tie_break];
                    let rank = if takes_last { -rank } else { rank };
                    open.push(Reverse((u32::from(so_far) + 1 + estimate(&to), rank, so_far + 1, to)));
                }
            }
        }
        None
    }
}
