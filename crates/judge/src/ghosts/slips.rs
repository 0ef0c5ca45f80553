//! Textbook slips in a search that has the rules right.
//!
//! Such a search errs on few cases, and on which depends on the order in which it tries moves and breaks ties. So
//! each slip is made in several versions, to find *traps*: cases that mislead one of them. A trap misleads
//! other people's versions far more often than a random case does, though not with the same wrong number.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use gridwright_base::{Cell, Grid, Random};
use gridwright_ghosts::{Maze, Puzzle};
use hashbrown::HashMap;

use super::Case;
use super::misreading::{Places, Reading, places};

pub(super) const VERSIONS: u64 = 24;
/// Larger mazes would take too long.
pub(super) const MOST_CORRIDOR: usize = 25;
const TRAPS_FOR_A_VERSION: usize = 3;
/// How many cases are drawn for one trap before the version is given up.
const MOST_DRAWS: usize = 5000;

#[derive(Clone, Copy, strum::Display, strum::VariantArray)]
pub(super) enum Slip {
    #[strum(to_string = "a two-way search that alternates states, not layers")]
    AlternatingStates,
    #[strum(to_string = "A* with an estimate that is too high")]
    Overestimate,
    #[strum(to_string = "A* that closes a state when it first sees it")]
    ClosingEarly,
}

impl Slip {
    /// Whether one version of the slip is wrong on `case`.
    pub(super) fn errs(self, case: &Case, version: u64) -> bool {
        let search = Search::new(&case.puzzle, version);
        let answer = match self {
            Self::AlternatingStates => search.two_way(),
            Self::Overestimate => search.best_first(u32::saturating_add, search.habits[1]),
            Self::ClosingEarly => search.best_first(u32::max, false),
        };
        answer != Some(case.answer)
    }
}

/// Adds small cases until each of so many `versions` of a wrong program `errs` on several.
pub(super) fn traps(
    cases: &mut Vec<Case>,
    versions: u64,
    errs: &dyn Fn(&Case, u64) -> bool,
    random: &mut Random,
) {
    for version in 0..versions {
        let found = cases.iter().filter(|case| errs(case, version)).take(TRAPS_FOR_A_VERSION).count();
        for _ in found..TRAPS_FOR_A_VERSION {
            let mut drawn = (0..MOST_DRAWS).map(|_| Case::small(random));
            cases.extend(drawn.find(|case| case.corridor() <= MOST_CORRIDOR && errs(case, version)));
        }
    }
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
}

impl<'a> Search<'a> {
    fn new(puzzle: &'a Puzzle, version: u64) -> Self {
        let mut ranks = [0, 1, 2, 3, 4];
        Random::new(version).shuffle(&mut ranks);
        let habits = [1, 2, 4].map(|bit| version & bit != 0);
        Self { puzzle, ranks, habits, tie_break: (version / 8) as usize }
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
        let mut queues = ends.map(|end| VecDeque::from([end]));
        let mut steps = ends.map(|end| HashMap::<_, _>::from_iter([(end, 0)]));
        for turn in 0.. {
            let side =
                if picks_shorter_queue { usize::from(queues[1].len() < queues[0].len()) } else { turn % 2 };
            let from = queues[side].pop_front()?;
            let so_far = steps[side][&from];
            if let Some(rest) = steps[1 - side].get(&from) {
                return Some(so_far + rest);
            }
            for to in self.successors(&from) {
                if let Some(rest) = steps[1 - side].get(&to).filter(|_| !meets_on_taking) {
                    return Some(so_far + 1 + rest);
                }
                if steps[side].try_insert(to, so_far + 1).is_ok() {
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
        let to_goal = |goal: Cell| {
            if ignores_walls {
                Grid::from_fn(maze.size(), |cell| cell.distance(goal))
            } else {
                distances_to(maze, goal)
            }
        };
        let distances = Vec::from_iter(agents.iter().map(|agent| to_goal(agent.goal)));
        let estimate = |places: &Places| {
            distances.iter().zip(places).map(|(to_goal, &cell)| to_goal[cell]).fold(0, combine)
        };
        let start = places(self.puzzle, |agent| agent.start);
        let mut steps = HashMap::<_, _>::from_iter([(start, 0)]);
        let (mut open, mut age) = (BinaryHeap::from([Reverse((0, 0, 0, start))]), 0);
        while let Some(Reverse((_, _, so_far, from))) = open.pop() {
            if estimate(&from) == 0 {
                return Some(so_far.into());
            }
            if steps[&from] != so_far {
                continue;
            }
            for to in self.successors(&from) {
                if steps.get(&to).is_none_or(|&known| reopens && so_far + 1 < known) {
                    steps.insert(to, so_far + 1);
                    age += 1;
                    let position =
                        to.iter().fold(0, |bits, &cell| bits << 16 | maze.size().index(cell) as i64);
                    let rank = [age, position, so_far.into()][self.tie_break];
                    let rank = if takes_last { -rank } else { rank };
                    open.push(Reverse((so_far + 1 + estimate(&to), rank, so_far + 1, to)));
                }
            }
        }
        None
    }
}

/// The steps from each cell to `goal`.
fn distances_to(maze: &Maze, goal: Cell) -> Grid<u32> {
    let (mut distances, mut queue) = (Grid::filled(maze.size(), u32::MAX), VecDeque::from([(goal, 0)]));
    while let Some((cell, distance)) = queue.pop_front() {
        if distance < distances[cell] {
            distances[cell] = distance;
            queue.extend(maze.neighbours(cell).map(|side| (side, distance + 1)));
        }
    }
    distances
}
