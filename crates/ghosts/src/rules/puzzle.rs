//! A maze and its agents.

use gridwright_base::{Cell, Grid, Size};
use hashbrown::HashMap;

pub const MAX_SIDE: u16 = 4096;
pub const MAX_AGENTS: usize = 65_535;

/// Open cells and walls. Everything outside is wall.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Maze {
    open: Grid<bool>,
}

impl Maze {
    pub fn new(open: Grid<bool>) -> Self {
        Self { open }
    }

    #[inline]
    pub fn size(&self) -> Size {
        self.open.size()
    }

    /// `true` for each open cell.
    pub fn grid(&self) -> &Grid<bool> {
        &self.open
    }

    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.open.get(cell) == Some(&true)
    }

    pub fn open_cells(&self) -> impl Iterator<Item = Cell> {
        self.size().cells().filter(|&cell| self.open[cell])
    }

    /// The open side neighbours of `cell`.
    #[inline]
    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.size().neighbours(cell).filter(|&side| self.open[side])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Agent {
    pub start: Cell,
    pub goal: Cell,
}

/// A maze within the limits, and agents with distinct starts and distinct goals on its open cells.
#[derive(Clone, Debug, Eq)]
pub struct Puzzle {
    maze: Maze,
    agents: Vec<Agent>,
    /// What a YAML instance calls the agents, or nothing. It has no bearing on equality.
    pub names: Vec<String>,
}

impl PartialEq for Puzzle {
    fn eq(&self, other: &Self) -> bool {
        self.maze == other.maze && self.agents == other.agents
    }
}

/// Why a maze and agents make no puzzle. Agents are counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Invalid {
    #[error("the maze is above the limit of {MAX_SIDE} × {MAX_SIDE} cells")]
    TooLarge,
    #[error("there are no agents")]
    NoAgents,
    #[error("the agents are above the limit of {MAX_AGENTS}")]
    TooManyAgents,
    #[error("the start of agent {0} is on a wall or off the map")]
    BlockedStart(usize),
    #[error("the goal of agent {0} is on a wall or off the map")]
    BlockedGoal(usize),
    #[error("agents {0} and {1} have the same start")]
    SharedStart(usize, usize),
    #[error("agents {0} and {1} have the same goal")]
    SharedGoal(usize, usize),
}

impl Puzzle {
    pub fn new(maze: Maze, agents: Vec<Agent>) -> Result<Self, Invalid> {
        if maze.size().rows.max(maze.size().columns) > MAX_SIDE {
            return Err(Invalid::TooLarge);
        }
        match agents.len() {
            0 => return Err(Invalid::NoAgents),
            1..=MAX_AGENTS => {}
            _ => return Err(Invalid::TooManyAgents),
        }
        let mut starts = HashMap::with_capacity(agents.len());
        let mut goals = HashMap::with_capacity(agents.len());
        for (index, agent) in agents.iter().enumerate() {
            if !maze.is_open(agent.start) {
                return Err(Invalid::BlockedStart(index));
            }
            if !maze.is_open(agent.goal) {
                return Err(Invalid::BlockedGoal(index));
            }
            if let Some(earlier) = starts.insert(agent.start, index) {
                return Err(Invalid::SharedStart(earlier, index));
            }
            if let Some(earlier) = goals.insert(agent.goal, index) {
                return Err(Invalid::SharedGoal(earlier, index));
            }
        }
        Ok(Self { maze, agents, names: Vec::new() })
    }

    pub fn maze(&self) -> &Maze {
        &self.maze
    }

    pub fn agents(&self) -> &[Agent] {
        &self.agents
    }
}
