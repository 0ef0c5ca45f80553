//! The files that a stress test gives a program. Each keeps the contest's promises, but for those that the
//! user's own file breaks.

use std::mem::discriminant;

use gridwright_base::{Limits, Random, Size};
use gridwright_ghosts::format::contest::{TERMINATOR, write};
use gridwright_ghosts::generate::{Recipe, Shape};
use gridwright_ghosts::promises::{self, Broken, MOST_CASES, MOST_GHOSTS, SIDES};
use gridwright_ghosts::{Agent, Algorithm, Maze, Plan, Puzzle, solve};

/// The largest side of a small maze, where ghosts can hardly avoid one another.
const SMALL_SIDE: u16 = 7;
const HARD_ROUNDS: usize = 300;
/// A heavy case is the one with the longest answer of so many branching mazes. Those that are bred to be hard
/// have longer answers, but so few forks that a search has less to visit.
const HEAVY_DRAWS: usize = 100;

/// A case with its solution.
#[derive(Clone, Debug)]
pub struct Case {
    pub puzzle: Puzzle,
    pub answer: i64,
    pub(super) plan: Plan,
    pub(super) text: String,
}

impl Case {
    pub(super) fn new(puzzle: Puzzle) -> Option<Self> {
        Self::tolerating(puzzle, &[])
    }

    /// `None` if it has no plan, or breaks a promise of a kind that is not `tolerated`.
    fn tolerating(puzzle: Puzzle, tolerated: &[Broken]) -> Option<Self> {
        let is_tolerated =
            |one: &Broken| tolerated.iter().any(|other| discriminant(one) == discriminant(other));
        let text = write(&puzzle).ok().filter(|_| promises::broken(&puzzle).iter().all(is_tolerated))?;
        let outcome = solve(&puzzle, Algorithm::Auto, &Limits::default());
        Some(Self { answer: outcome.value?, plan: outcome.plan?, puzzle, text })
    }

    /// Another case in its place, which breaks no promise that this one keeps. `None` if it is the same.
    pub(super) fn changed(&self, maze: Maze, agents: Vec<Agent>) -> Option<Self> {
        let puzzle = Puzzle::new(maze, agents).ok().filter(|puzzle| *puzzle != self.puzzle)?;
        Self::tolerating(puzzle, &promises::broken(&self.puzzle))
    }

    /// One ghost in the smallest maze.
    pub(super) fn simplest() -> Self {
        Self::draw(1, *SIDES.start(), &mut Random::new(0), 0)
    }

    pub(super) fn small(random: &mut Random) -> Self {
        Self::draw(mostly_three(random), SMALL_SIDE, random, 0)
    }

    /// Any number of ghosts, and any sides up to `side`.
    pub(super) fn varied(side: u16, random: &mut Random) -> Self {
        let side = random.between(SMALL_SIDE.into(), side.min(*SIDES.end()).into()) as u16;
        Self::draw_between(1 + random.weighted(&[2, 3, 3]), *SIDES.start(), side, random, 0)
    }

    /// A case with sides of at most `side`. If they leave no room, it has fewer ghosts.
    fn draw(ghosts: usize, side: u16, random: &mut Random, hard_rounds: usize) -> Self {
        let least = if side > SMALL_SIDE && random.chance(0.6) { side } else { *SIDES.start() };
        Self::draw_between(ghosts, least, side, random, hard_rounds)
    }

    fn draw_between(ghosts: usize, least: u16, side: u16, random: &mut Random, hard_rounds: usize) -> Self {
        let attempt = |ghosts| {
            let [rows, columns] = [(); 2].map(|()| random.between(least.into(), side.into()) as u16);
            let shape = random.pick(&[Shape::Tree, Shape::Tree, Shape::Corridor, Shape::Snake]);
            let recipe = Recipe { shape, size: Size::new(rows, columns), ghosts };
            Self::new(recipe.generate_hard(random.bits(), hard_rounds).ok()?)
        };
        let mut counts = (1..=ghosts).rev().flat_map(|ghosts| [ghosts; 8]).cycle();
        counts.find_map(attempt).expect("the counts never end")
    }

    pub(super) fn ghosts(&self) -> usize {
        self.puzzle.agents().len()
    }

    pub(super) fn size(&self) -> Size {
        self.puzzle.maze().size()
    }

    pub(super) fn side(&self) -> u16 {
        self.size().rows.max(self.size().columns)
    }

    /// How many cells are open.
    pub(super) fn corridor(&self) -> usize {
        self.puzzle.maze().open_cells().count()
    }

    /// Whether the answer is more than any ghost would need alone.
    pub(super) fn needs_a_detour(&self) -> bool {
        self.puzzle.distances(u64::MAX).into_iter().all(|distance| i64::from(distance) < self.answer)
    }
}

/// Why a user's case cannot be put to a program. Cases are counted from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unfit {
    #[error("case {0} is not of the contest's kind: {1}")]
    BeyondContest(usize, Broken),
    #[error("case {0} has no plan, which the contest rules out")]
    Unsolvable(usize),
}

fn mostly_three(random: &mut Random) -> usize {
    1 + random.weighted(&[1, 3, 5])
}

#[derive(Clone, Debug)]
pub struct File {
    pub cases: Vec<Case>,
}

impl File {
    /// File `index` of `count`. Small mazes come first, for they show most faults and cost least. The last
    /// quarter grows to `side`, and ends with a hard case.
    pub(super) fn draw(index: usize, count: usize, side: u16, random: &mut Random) -> Self {
        if index == 0 {
            return Case::simplest().into();
        }
        let (left, large) = (count - 1 - index, (count / 4).max(1));
        let growth = usize::from(side.saturating_sub(SMALL_SIDE))
            * (2 * large.saturating_sub(left)).min(large)
            / large;
        let side = side.min(SMALL_SIDE) + growth as u16;
        let mut cases = Vec::new();
        for _ in 0..random.between(2, MOST_CASES - 1) {
            let ghosts = if index <= MOST_GHOSTS { index } else { mostly_three(random) };
            cases.push(Case::draw(ghosts, side, random, 0));
        }
        if left == 0 {
            cases.push(Case::draw(MOST_GHOSTS, side, random, HARD_ROUNDS));
        }
        Self { cases }
    }

    /// As in the judge's own file, most cases are of the largest size, with three ghosts and far to go.
    pub(super) fn heavy(random: &mut Random) -> Self {
        let size = Size::new(*SIDES.end(), *SIDES.end());
        let mut longest_of = |draws: usize, shape, ghosts, rounds| {
            let recipe = Recipe { shape, size, ghosts };
            let cases =
                (0..draws).filter_map(|_| Case::new(recipe.generate_hard(random.bits(), rounds).ok()?));
            cases.max_by_key(|case| case.answer).expect("the contest's shapes keep its promises")
        };
        let mut cases = vec![
            longest_of(1, Shape::Tree, 1, 0),
            longest_of(1, Shape::Snake, 2, 0),
            longest_of(1, Shape::Snake, MOST_GHOSTS, HARD_ROUNDS),
        ];
        cases.resize_with(MOST_CASES, || longest_of(HEAVY_DRAWS, Shape::Tree, MOST_GHOSTS, 0));
        Self { cases }
    }

    /// A user's cases. Their walls may break the promises, as those of many published tests do.
    pub fn of(puzzles: Vec<Puzzle>) -> Result<Self, Unfit> {
        let case = |(puzzle, number): (Puzzle, usize)| {
            let broken = promises::broken(&puzzle);
            match broken.iter().find(|one| one.places().is_empty() || matches!(one, Broken::Border(_))) {
                Some(one) => Err(Unfit::BeyondContest(number, one.clone())),
                None => Case::tolerating(puzzle, &broken).ok_or(Unfit::Unsolvable(number)),
            }
        };
        Ok(Self { cases: puzzles.into_iter().zip(1..).map(case).collect::<Result<_, _>>()? })
    }

    pub fn text(&self) -> String {
        self.cases.iter().map(|case| &case.text[..]).chain([TERMINATOR]).collect()
    }
}

impl From<Case> for File {
    fn from(case: Case) -> Self {
        Self { cases: vec![case] }
    }
}
