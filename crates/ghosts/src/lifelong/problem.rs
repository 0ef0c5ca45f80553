//! A floor, a fleet's starts, and the list from which its goals are dealt.

use gridwright_base::Cell;

use super::zones::{is_reachable, zones};
use super::{Floor, Heading, Invalid, Pose, Robot};

/// The most steps times agents of a run whose result stays within the limit on files.
const MAX_ACTIONS: usize = 60_000_000;

/// A problem as the League of Robot Runners set them in 2023. The tasks are dealt to the agents in turn, round and
/// round, and each agent is shown its next goal only when it has reached the last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    floor: Floor,
    starts: Vec<Cell>,
    tasks: Vec<Cell>,
}

impl Problem {
    /// Every agent must be able to reach each of its goals from the one before.
    pub fn new(floor: Floor, starts: Vec<Cell>, tasks: Vec<Cell>) -> Result<Self, Invalid> {
        if starts.is_empty() || tasks.is_empty() {
            return Err(Invalid::Empty);
        }
        if let Some(task) = tasks.iter().position(|&cell| !floor.maze().is_open(cell)) {
            return Err(Invalid::TaskOnWall { task, cell: tasks[task] });
        }
        let problem = Self { floor, starts, tasks };
        problem.floor.admit(&problem.robots())?;
        let zones = zones(&problem.floor);
        for (number, &from) in problem.starts.iter().chain(&problem.tasks).enumerate() {
            let task = number % problem.tasks.len();
            if !is_reachable(&problem.floor, &zones, from, problem.tasks[task]) {
                return Err(Invalid::Unreachable { task, from, to: problem.tasks[task] });
            }
        }
        Ok(problem)
    }

    /// The map.
    pub fn floor(&self) -> &Floor {
        &self.floor
    }

    /// Each agent's first cell.
    pub fn starts(&self) -> &[Cell] {
        &self.starts
    }

    /// The list of goals.
    pub fn tasks(&self) -> &[Cell] {
        &self.tasks
    }

    /// The goal of `agent` when it has reached so many.
    pub fn goal(&self, agent: usize, reached: usize) -> Cell {
        self.tasks[(reached * self.starts.len() + agent) % self.tasks.len()]
    }

    /// Refuses a run of so many steps that its result could not be read again.
    pub fn check_steps(&self, steps: usize) -> Result<(), Invalid> {
        let most = MAX_ACTIONS / self.starts.len();
        if steps > most { Err(Invalid::TooManySteps(most)) } else { Ok(()) }
    }

    /// The fleet before the first step. Everybody faces east.
    pub fn robots(&self) -> Vec<Robot> {
        let robot = |(agent, &cell)| Robot {
            pose: Pose { cell, heading: Heading::East },
            goal: Some(self.goal(agent, 0)),
            is_broken: false,
        };
        self.starts.iter().enumerate().map(robot).collect()
    }
}
