//! The rules of one step. They know nothing of planning, and are the only judge.

use gridwright_base::{Cell, Grid, Size};
use hashbrown::HashMap;

use crate::rules::place;
use crate::{MAX_AGENTS, MAX_SIDE, Maze};

/// A side of a cell. East is the next column, and south the next row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Heading {
    /// Column + 1.
    #[default]
    East,
    /// Row + 1.
    South,
    /// Column − 1.
    West,
    /// Row − 1.
    North,
}

impl Heading {
    /// Clockwise from the east. `heading as usize` is its place here.
    pub const ALL: [Self; 4] = [Self::East, Self::South, Self::West, Self::North];

    /// The heading after so many quarter turns clockwise.
    #[inline]
    pub fn turned(self, quarters: usize) -> Self {
        Self::ALL[(self as usize + quarters) % 4]
    }

    /// The cell on this side of `cell`. Past the top or left edge it is one that no map has.
    #[inline]
    pub fn ahead_of(self, cell: Cell) -> Cell {
        cell.shifted([[0, 1], [1, 0], [0, -1], [-1, 0]][self as usize])
    }
}

/// Where a robot stands, and which way it faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pose {
    /// Its cell.
    pub cell: Cell,
    /// Under plain moves this is only the way that it last went.
    pub heading: Heading,
}

/// What a robot does in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// It stays as it is.
    Wait,
    /// It moves to the cell that it faces.
    Forward,
    /// It turns a quarter clockwise.
    Clockwise,
    /// It turns a quarter anticlockwise.
    Anticlockwise,
    /// It moves to that side, under plain moves.
    Go(Heading),
}

impl Pose {
    /// The pose after `action`, legal or not.
    #[inline]
    pub fn after(self, action: Action) -> Self {
        match action {
            Action::Wait => self,
            Action::Forward => Self { cell: self.heading.ahead_of(self.cell), ..self },
            Action::Clockwise => Self { heading: self.heading.turned(1), ..self },
            Action::Anticlockwise => Self { heading: self.heading.turned(3), ..self },
            Action::Go(heading) => Self { cell: heading.ahead_of(self.cell), heading },
        }
    }
}

/// How robots move.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumMessage, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case", const_into_str)]
pub enum Moves {
    /// A robot goes forward, or takes a step to turn a quarter
    #[default]
    Turning,
    /// A robot goes to any side
    Plain,
}

impl Moves {
    /// What a robot may do in a step. Waiting comes first.
    #[inline]
    pub fn actions(self) -> &'static [Action] {
        use {Action::*, Heading::*};
        match self {
            Self::Turning => &[Wait, Forward, Clockwise, Anticlockwise],
            Self::Plain => &[Wait, Go(East), Go(South), Go(West), Go(North)],
        }
    }
}

/// What a cell of a map is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    /// No robot may stand here.
    Wall,
    /// Plain floor.
    Open,
    /// Open floor that a warehouse's map marks `E`, as a station where goods are handed over.
    Station,
    /// Open floor that it marks `S`, as a place beside a shelf.
    Shelf,
    /// No robot may enter or leave it against this arrow. A robot may cross the arrow.
    OneWay(Heading),
}

/// A map for a fleet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Floor {
    ground: Grid<Ground>,
    maze: Maze,
}

impl Floor {
    /// A floor of up to 4,096 × 4,096 cells.
    pub fn new(rows: usize, columns: usize, ground: impl FnMut(Cell) -> Ground) -> Result<Self, Invalid> {
        if rows.max(columns) > MAX_SIDE.into() {
            return Err(Invalid::TooLarge);
        }
        Ok(Self::of(Grid::from_fn(Size::new(rows as u16, columns as u16), ground)))
    }

    pub(super) fn of(ground: Grid<Ground>) -> Self {
        Self { maze: Maze::new(Grid::from_fn(ground.size(), |cell| ground[cell] != Ground::Wall)), ground }
    }

    /// The number of rows and of columns.
    pub fn size(&self) -> (usize, usize) {
        (self.ground.size().rows.into(), self.ground.size().columns.into())
    }

    /// What `cell` is. Everything outside is wall.
    pub fn ground(&self, cell: Cell) -> Ground {
        self.ground.get(cell).copied().unwrap_or(Ground::Wall)
    }

    #[doc(hidden)]
    pub fn maze(&self) -> &Maze {
        &self.maze
    }

    /// Whether a robot alone may move from `cell` to that side.
    pub fn allows(&self, cell: Cell, heading: Heading) -> bool {
        let ends = [cell, heading.ahead_of(cell)];
        ends.iter().all(|&end| ![Ground::Wall, Ground::OneWay(heading.turned(2))].contains(&self.ground(end)))
    }

    /// Refuses robots that stand on a wall or on one another, and goals on walls.
    pub(super) fn admit(&self, robots: &[Robot]) -> Result<(), Invalid> {
        if robots.len() > MAX_AGENTS {
            return Err(Invalid::TooManyAgents);
        }
        let mut standing = HashMap::with_capacity(robots.len());
        for (agent, robot) in robots.iter().enumerate() {
            if !self.maze.is_open(robot.pose.cell) {
                return Err(Invalid::OnWall { agent, cell: robot.pose.cell });
            }
            if let Some(earlier) = standing.insert(robot.pose.cell, agent) {
                return Err(Invalid::SharedCell { agents: [earlier, agent], cell: robot.pose.cell });
            }
            if let Some(cell) = robot.goal.filter(|&goal| !self.maze.is_open(goal)) {
                return Err(Invalid::GoalOnWall { agent, cell });
            }
        }
        Ok(())
    }
}

/// What is seen of a robot before a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Robot {
    /// Where it stands.
    pub pose: Pose,
    /// Robots may share a goal. One without a goal only keeps out of the way.
    pub goal: Option<Cell>,
    /// A broken robot can do nothing but wait.
    pub is_broken: bool,
}

/// The rules that a fleet moves by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    /// How robots move.
    pub moves: Moves,
    /// Whether it is forbidden to enter a cell that another robot is leaving.
    pub gap: bool,
}

/// Why a floor, a fleet or a problem cannot be. Agents and tasks are counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Invalid {
    #[error("the map is above the limit of {MAX_SIDE} × {MAX_SIDE} cells")]
    TooLarge,
    #[error("the agents are above the limit of {MAX_AGENTS}")]
    TooManyAgents,
    #[error("a problem needs at least one agent and one task")]
    Empty,
    #[error("the map has room for only {0} agents that can all reach one another's cells")]
    NoRoom(usize),
    #[error("planning on this map takes at least {} MiB, which is above the memory limit", .0.div_ceil(1 << 20))]
    LittleMemory(u64),
    #[error("agent {agent} stands on a wall or off the map, at {}", place(*cell))]
    OnWall { agent: usize, cell: Cell },
    #[error("agents {} and {} both stand on {}", agents[0], agents[1], place(*cell))]
    SharedCell { agents: [usize; 2], cell: Cell },
    #[error("the goal of agent {agent} is on a wall or off the map, at {}", place(*cell))]
    GoalOnWall { agent: usize, cell: Cell },
    #[error("task {task} is on a wall or off the map, at {}", place(*cell))]
    TaskOnWall { task: usize, cell: Cell },
    #[error("no way leads to task {task} at {} from {}, where its agent comes from", place(*to), place(*from))]
    Unreachable { task: usize, from: Cell, to: Cell },
    #[error("a run of so many agents can have at most {0} steps, or its result would be too large to read")]
    TooManySteps(usize),
    #[error("the planner was made for another floor or other rules: {0}")]
    OtherRules(Fault),
}

/// The first rule that a step breaks. Agents, rows and columns are counted from 0; step 1 is the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Fault {
    #[error(transparent)]
    Meeting(#[from] crate::Fault),
    #[error("step {step} has {found} actions for {wanted} agents")]
    ActionCount { step: usize, wanted: usize, found: usize },
    #[error("step {step}: agent {agent} makes a move that is not one of its kind")]
    UnknownMove { step: usize, agent: usize },
    #[error("step {step}: agent {agent} is broken, but does not wait")]
    Broken { step: usize, agent: usize },
    #[error("step {step}: agent {agent} drives off the map at {}", place(*cell))]
    OffMap { step: usize, agent: usize, cell: Cell },
    #[error("step {step}: agent {agent} goes against a one-way cell, from {} to {}", place(*from), place(*to))]
    WrongWay { step: usize, agent: usize, from: Cell, to: Cell },
    #[error("step {step}: agent {agent} enters the closed cell {}", place(*cell))]
    Closed { step: usize, agent: usize, cell: Cell },
    #[error("step {step}: agent {} leaves no gap: it enters {} as agent {} leaves it", agents[0], place(*cell), agents[1])]
    NoGap { step: usize, agents: [usize; 2], cell: Cell },
    #[error("the result claims {claimed} goals, but its steps reach {reached}")]
    Miscounted { claimed: usize, reached: usize },
}

impl Rules {
    /// The robots' poses after `actions`, which are step number `step`. Nobody may enter a `closed` cell.
    pub fn check(
        self,
        floor: &Floor,
        robots: &[Robot],
        closed: &[Cell],
        actions: &[Action],
        step: usize,
    ) -> Result<Vec<Pose>, Fault> {
        if actions.len() != robots.len() {
            return Err(Fault::ActionCount { step, wanted: robots.len(), found: actions.len() });
        }
        let poses =
            Vec::from_iter(robots.iter().zip(actions).map(|(robot, &action)| robot.pose.after(action)));
        for (agent, (robot, action)) in robots.iter().zip(actions).enumerate() {
            if !self.moves.actions().contains(action) {
                return Err(Fault::UnknownMove { step, agent });
            }
            if robot.is_broken && *action != Action::Wait {
                return Err(Fault::Broken { step, agent });
            }
            if !floor.maze.size().contains(poses[agent].cell) {
                return Err(Fault::OffMap { step, agent, cell: robot.pose.cell });
            }
        }
        let before = Vec::from_iter(robots.iter().map(|robot| robot.pose.cell));
        let after = Vec::from_iter(poses.iter().map(|pose| pose.cell));
        floor.maze.check_step(&before, &after, step, &mut HashMap::new())?;
        let movers = (0..robots.len()).filter(|&agent| before[agent] != after[agent]);
        let entered: HashMap<Cell, usize> = movers.map(|agent| (after[agent], agent)).collect();
        let entering = |cell: Cell| entered.get(&cell).copied();
        for (agent, (&from, &to)) in before.iter().zip(&after).enumerate() {
            if from != to && !floor.allows(from, poses[agent].heading) {
                return Err(Fault::WrongWay { step, agent, from, to });
            }
            if self.gap
                && let Some(follower) = entering(from)
            {
                return Err(Fault::NoGap { step, agents: [follower, agent], cell: from });
            }
        }
        match closed.iter().find_map(|&cell| Some((entering(cell)?, cell))) {
            Some((agent, cell)) => Err(Fault::Closed { step, agent, cell }),
            None => Ok(poses),
        }
    }
}
