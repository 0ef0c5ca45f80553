//! Mazes and puzzles: reading, building, solving and checking.

use std::{fmt, io};

use gridwright_base::{Grid, Size};
use gridwright_ghosts::format::{self, contest, course, movingai, yaml};
use gridwright_ghosts::{self as inner, Agent, Invalid, MAX_SIDE};

use super::Plan;
use crate::{Cell, Error, Fault, Input};

/// Open cells and walls. Everything outside is wall.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Maze {
    pub(crate) inner: inner::Maze,
}

impl Maze {
    /// The most rows, and the most columns.
    pub const MAX_SIDE: usize = MAX_SIDE as usize;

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
    /// The most agents that the contest's format can hold.
    pub const MAX_LETTERS: usize = contest::MAX_GHOSTS;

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

    /// The maze's rows and columns.
    pub fn size(&self) -> (usize, usize) {
        let Size { rows, columns } = self.inner.maze().size();
        (rows.into(), columns.into())
    }

    /// Each agent's start and goal.
    pub fn agents(&self) -> impl ExactSizeIterator<Item = (Cell, Cell)> {
        self.inner.agents().iter().map(|agent| (agent.start, agent.goal))
    }

    /// Whether its agents have names of their own, as those of a YAML instance do.
    pub fn has_names(&self) -> bool {
        !self.inner.names.is_empty()
    }

    /// The makespan of a legal plan, or its first fault.
    pub fn check(&self, plan: &Plan) -> Result<usize, Fault> {
        use inner::Fault::{Collision, Jump, Swap, Wall};
        self.inner.check(plan).map_err(|fault| Fault {
            message: match format::plan::orientation_hint(&self.inner, plan) {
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

    /// The sum of the agents' shortest paths, which no plan's sum of costs is below. `None` if walls part an agent
    /// from its goal.
    pub fn sum_of_distances(&self) -> Option<u64> {
        self.inner.sum_of_distances()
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
    /// The line that follows the last case in the contest's format.
    pub const TERMINATOR: &'static str = contest::TERMINATOR;

    /// Reads nothing until the first case is asked for.
    pub fn new(input: Input<'a>) -> Self {
        Self { name: input.name, inner: format::Cases::new(input.reader) }
    }

    /// Whether the file is in the contest's format. Reads as far as it takes to tell.
    pub fn is_contest(&mut self) -> bool {
        self.inner.is_contest()
    }

    /// After the last case: a remark if more cases follow the contest's `0 0 0`, or more agents those that a course
    /// file declares. It reads on to the end of the input.
    pub fn unread(&mut self) -> Option<String> {
        self.inner.unread().map(|remark| format!("in {}, {remark}", self.name))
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
