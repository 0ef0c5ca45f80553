//! Mazes and puzzles: reading, building, solving and checking.

use std::{fmt, io};

use gridwright_base::{Grid, Size};
use gridwright_ghosts::format::{self, contest, course, movingai, yaml};
use gridwright_ghosts::{self as inner, Agent, Invalid, MAX_SIDE};

use super::{Algorithm, Certificate, Objective, Options, Plan, Solution};
use crate::solution::map_plan;
use crate::{Cell, Error, Fault, Input, Limits};

/// Far more than a case of the contest's size needs.
const QUICK_MEMORY: u64 = 256 << 20;

/// Open cells and walls. Everything outside is wall.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Maze {
    pub(crate) inner: inner::Maze,
}

impl Maze {
    /// A maze of up to 4,096 × 4,096 cells, open where `is_open` says so.
    pub fn new(rows: usize, columns: usize, is_open: impl FnMut(Cell) -> bool) -> Result<Self, Error> {
        Ok(Self { inner: inner::Maze::new(Grid::from_fn(size(rows, columns)?, is_open)) })
    }

    /// Reads a MovingAI `.map`.
    pub fn read_map(input: Input) -> Result<Self, Error> {
        input.parse(movingai::read_map).map(|inner| Self { inner })
    }

    /// Writes a MovingAI `.map`.
    pub fn write_map(&self, mut out: impl io::Write) -> io::Result<()> {
        movingai::write_map(&mut out, &self.inner)
    }

    /// The height.
    pub fn rows(&self) -> usize {
        self.inner.size().rows.into()
    }

    /// The width.
    pub fn columns(&self) -> usize {
        self.inner.size().columns.into()
    }

    /// Whether an agent may stand on `cell`.
    pub fn is_open(&self, cell: Cell) -> bool {
        self.inner.is_open(cell)
    }
}

pub(super) fn size(rows: usize, columns: usize) -> Result<Size, Error> {
    match rows.max(columns) <= MAX_SIDE.into() {
        true => Ok(Size::new(rows as u16, columns as u16)),
        false => Err(Error::argument(Invalid::TooLarge)),
    }
}

/// A maze, and agents with distinct starts and distinct goals on its open cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    pub(crate) inner: inner::Puzzle,
}

impl Puzzle {
    /// A puzzle of 1 to 65,535 agents, each a start and a goal.
    pub fn new(maze: Maze, agents: impl IntoIterator<Item = (Cell, Cell)>) -> Result<Self, Error> {
        let agents = agents.into_iter().map(|(start, goal)| Agent { start, goal }).collect();
        inner::Puzzle::new(maze.inner, agents).map(|inner| Self { inner }).map_err(Error::argument)
    }

    /// Reads the first case of a file, in any format that [`Cases`] reads.
    pub fn read(input: Input) -> Result<Self, Error> {
        let mut cases = Cases::new(input);
        cases.next().unwrap_or_else(|| {
            Err(Error::new(crate::ErrorKind::Input, format!("{} holds no case", cases.name)))
        })
    }

    /// Reads the first `agents` agents of a MovingAI `.scen`, or all of them.
    pub fn read_scenario(maze: Maze, input: Input, agents: Option<usize>) -> Result<Self, Error> {
        input.parse(|reader| movingai::read_scenario(reader, maze.inner, agents)).map(|inner| Self { inner })
    }

    /// The puzzle as one case of the contest's format, which holds at most 26 agents and no cell that is
    /// both a start and a goal.
    pub fn to_contest(&self) -> Result<String, Error> {
        contest::write(&self.inner).map_err(Error::argument)
    }

    /// Writes the puzzle as a text file of the USC and SFU course project.
    pub fn write_course(&self, mut out: impl io::Write) -> io::Result<()> {
        course::write(&mut out, &self.inner)
    }

    /// Writes the puzzle as a YAML instance of libMultiRobotPlanning.
    pub fn write_yaml(&self, mut out: impl io::Write) -> io::Result<()> {
        yaml::write_instance(&mut out, &self.inner)
    }

    /// Writes the agents as a MovingAI `.scen` for the map called `map_name`.
    pub fn write_scenario(&self, mut out: impl io::Write, map_name: &str) -> io::Result<()> {
        movingai::write_scenario(&mut out, &self.inner, map_name)
    }

    /// A copy of the maze.
    pub fn maze(&self) -> Maze {
        Maze { inner: self.inner.maze().clone() }
    }

    /// Each agent's start and goal.
    pub fn agents(&self) -> impl ExactSizeIterator<Item = (Cell, Cell)> {
        self.inner.agents().iter().map(|agent| (agent.start, agent.goal))
    }

    /// Searches for a plan of the least makespan, until it has a proof or meets a limit.
    pub fn solve(&self, algorithm: Algorithm, limits: &Limits) -> Solution {
        self.search(&Options::new().algorithm(algorithm).inner, limits).0
    }

    /// Searches as `options` say, until it has a proof or meets a limit. Fails only if the plan to improve is illegal.
    pub fn solve_with(&self, options: &Options, limits: &Limits) -> Result<Solution, Fault> {
        self.check_start(options)?;
        Ok(self.search(&options.inner, limits).0)
    }

    /// As [`Self::solve_with`], with a certificate of a bound on the sum of costs. That bound may be below the
    /// solution's, and is only the sum of the distances unless the objective is `sum-of-costs`.
    pub fn solve_and_certify(
        &self,
        options: &Options,
        limits: &Limits,
    ) -> Result<(Solution, Certificate), Fault> {
        self.check_start(options)?;
        Ok(self.search(&inner::Options { is_certified: true, ..options.inner.clone() }, limits))
    }

    /// As [`Self::solve`] where only the makespan is wanted, so that the plan need not be tidied.
    #[cfg(feature = "cli")]
    pub(crate) fn answer(&self, algorithm: Algorithm, limits: &Limits) -> Solution {
        let limits = self.resolve(algorithm, Objective::default(), limits);
        Solution {
            inner: map_plan(inner::solve(&self.inner, algorithm.inner, &limits), |inner| Plan { inner }),
        }
    }

    fn check_start(&self, options: &Options) -> Result<(), Fault> {
        options
            .inner
            .start
            .as_ref()
            .map_or(Ok(()), |plan| self.check(&Plan { inner: plan.clone() }).map(drop))
    }

    fn search(&self, options: &inner::Options, limits: &Limits) -> (Solution, Certificate) {
        let limits = self.resolve(
            Algorithm { inner: options.algorithm },
            Objective { inner: options.objective },
            limits,
        );
        let (outcome, inner) = inner::solve_with(&self.inner, options, &limits);
        (Solution { inner: map_plan(outcome, |inner| Plan { inner }) }, Certificate { inner })
    }

    fn resolve(
        &self,
        algorithm: Algorithm,
        objective: Objective,
        limits: &Limits,
    ) -> gridwright_base::Limits {
        match self.is_quick(algorithm) && objective == Objective::default() {
            // Asking what the machine has would take longer than the search.
            true => limits.clone().threads(1).memory(limits.memory.unwrap_or(QUICK_MEMORY)).resolve(),
            false => limits.resolve(),
        }
    }

    /// The makespan of a legal plan, or its first fault.
    pub fn check(&self, plan: &Plan) -> Result<usize, Fault> {
        use inner::Fault::{Collision, Jump, Swap, Wall};
        self.inner.check(&plan.inner).map_err(|fault| Fault {
            message: match format::plan::upside_down_hint(&self.inner, &plan.inner) {
                Some(hint) => format!("{fault}; {hint}"),
                None => fault.to_string(),
            },
            step: match fault {
                Jump { step, .. } | Wall { step, .. } | Collision { step, .. } | Swap { step, .. } => {
                    Some(step)
                }
                _ => None,
            },
        })
    }

    /// No plan has a smaller [sum of costs](Plan::sum_of_costs). Takes up to about a tenth of a second.
    pub fn sum_of_costs_bound(&self) -> u64 {
        inner::sum_of_costs_bound(&self.inner)
    }

    /// Whether the search will take milliseconds at most: `auto`, on a case of the contest's size.
    pub(crate) fn is_quick(&self, algorithm: Algorithm) -> bool {
        algorithm == Algorithm::default()
            && self.agents().len() <= 3
            && self.inner.maze().size().area() <= 256
    }
}

/// The cases of a file, read one at a time. An error is the last item.
///
/// The file may be in the contest's format, the course project's or YAML, which its first lines tell apart.
pub struct Cases<'a> {
    name: String,
    inner: format::Cases<'a>,
}

impl<'a> Cases<'a> {
    /// Reads nothing until the first case is asked for.
    pub fn new(input: Input<'a>) -> Self {
        Self { name: input.name, inner: format::Cases::new(input.reader) }
    }

    /// Reads as far as it takes to tell.
    #[cfg(feature = "cli")]
    pub(crate) fn is_contest(&mut self) -> bool {
        self.inner.is_contest()
    }
}

impl Iterator for Cases<'_> {
    type Item = Result<Puzzle, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(
            self.inner.next()?.map(|inner| Puzzle { inner }).map_err(|error| Error::input(&self.name, error)),
        )
    }
}

impl fmt::Debug for Cases<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Cases").field("name", &self.name).finish_non_exhaustive()
    }
}
