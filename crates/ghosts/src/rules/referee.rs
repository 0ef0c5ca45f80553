//! Replaying a plan to find its first fault.

use gridwright_base::{Cell, Goal, Referee};
use hashbrown::HashMap;

use super::{Maze, Plan, Puzzle};

/// Up to this many agents, looking at each of them is quicker than a table of their cells.
const FEW_AGENTS: usize = 8;

/// So many steps at a time are laid out by time. Reading one cell of every long path misses the cache.
const BAND_STEPS: usize = 32;

/// The first rule that a plan breaks. Agents, rows and columns are counted from 0; step 1 is the first move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("the plan has {found} paths for {wanted} agents")]
    PathCount { wanted: usize, found: usize },
    #[error("the path of agent {agent} has {found} cells, but the longest has {wanted}")]
    PathLength { agent: usize, wanted: usize, found: usize },
    #[error("agent {agent} begins at {}, not at its start {}", place(*found), place(*start))]
    WrongStart { agent: usize, start: Cell, found: Cell },
    #[error("step {step}: agent {agent} jumps from {} to {}", place(*from), place(*to))]
    Jump { step: usize, agent: usize, from: Cell, to: Cell },
    #[error("step {step}: agent {agent} walks into the wall at {}", place(*cell))]
    Wall { step: usize, agent: usize, cell: Cell },
    #[error("step {step}: agents {} and {} both stand on {}", agents[0], agents[1], place(*cell))]
    Collision { step: usize, agents: [usize; 2], cell: Cell },
    #[error("step {step}: agents {} and {} trade places between {} and {}", agents[0], agents[1], place(cells[0]), place(cells[1]))]
    Swap { step: usize, agents: [usize; 2], cells: [Cell; 2] },
    #[error("agent {agent} ends at {}, not at its goal {}", place(*found), place(*goal))]
    WrongEnd { agent: usize, goal: Cell, found: Cell },
}

/// A cell as messages name it.
pub(crate) fn place(cell: Cell) -> String {
    format!("[{}, {}]", cell.row, cell.column)
}

impl Puzzle {
    /// The makespan of a legal plan.
    pub fn check(&self, plan: &Plan) -> Result<usize, Fault> {
        let (paths, makespan) = (&plan.paths, plan.makespan());
        if paths.len() != self.agents().len() {
            return Err(Fault::PathCount { wanted: self.agents().len(), found: paths.len() });
        }
        for (agent, (path, task)) in paths.iter().zip(self.agents()).enumerate() {
            if path.len() != makespan + 1 {
                return Err(Fault::PathLength { agent, wanted: makespan + 1, found: path.len() });
            }
            if path[0] != task.start {
                return Err(Fault::WrongStart { agent, start: task.start, found: path[0] });
            }
        }
        let mut standing = HashMap::new();
        let agents = paths.len();
        let mut band = vec![Cell::default(); (makespan.min(BAND_STEPS) + 1) * agents];
        for first in (0..makespan).step_by(BAND_STEPS) {
            let steps = BAND_STEPS.min(makespan - first);
            for (agent, path) in paths.iter().enumerate() {
                for (time, &cell) in path[first..=first + steps].iter().enumerate() {
                    band[time * agents + agent] = cell;
                }
            }
            for time in 0..steps {
                let (before, after) = band[time * agents..(time + 2) * agents].split_at(agents);
                self.maze().check_step(before, after, first + time + 1, &mut standing)?;
            }
        }
        for (agent, (path, task)) in paths.iter().zip(self.agents()).enumerate() {
            if path[makespan] != task.goal {
                return Err(Fault::WrongEnd { agent, goal: task.goal, found: path[makespan] });
            }
        }
        Ok(makespan)
    }
}

impl Maze {
    /// Checks the moves from `before` to `after`. `standing` is only room to work in.
    pub(crate) fn check_step(
        &self,
        before: &[Cell],
        after: &[Cell],
        step: usize,
        standing: &mut HashMap<Cell, usize>,
    ) -> Result<(), Fault> {
        standing.clear();
        for (agent, (&from, &to)) in before.iter().zip(after).enumerate() {
            if from.distance(to) > 1 {
                return Err(Fault::Jump { step, agent, from, to });
            }
            if from != to && !self.is_open(to) {
                return Err(Fault::Wall { step, agent, cell: to });
            }
            let is_few = after.len() <= FEW_AGENTS;
            let listed_on = |cell| after[..agent].iter().position(|&other| other == cell);
            if let Some(other) = if is_few { listed_on(to) } else { standing.insert(to, agent) } {
                return Err(Fault::Collision { step, agents: [other, agent], cell: to });
            }
            if from != to
                && let Some(other) = if is_few { listed_on(from) } else { standing.get(&from).copied() }
                && before[other] == to
            {
                return Err(Fault::Swap { step, agents: [other, agent], cells: [to, from] });
            }
        }
        Ok(())
    }
}

impl Referee for Puzzle {
    type Plan = Plan;
    type Fault = Fault;
    const GOAL: Goal = Goal::Least;
    const OBJECTIVE: &'static str = "makespan";

    fn judge(&self, plan: &Plan) -> Result<i64, Fault> {
        self.check(plan).map(|makespan| makespan as i64)
    }
}
