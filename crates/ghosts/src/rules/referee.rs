//! Replaying a plan to find its first fault.

use gridwright_base::{Cell, Goal, Referee};
use hashbrown::HashMap;

use super::{Plan, Puzzle};

/// Up to this many agents, looking at each of them is quicker than a table of their cells.
const FEW_AGENTS: usize = 8;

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
        for step in 1..=makespan {
            self.check_step(paths, step, &mut standing)?;
        }
        for (agent, (path, task)) in paths.iter().zip(self.agents()).enumerate() {
            if path[makespan] != task.goal {
                return Err(Fault::WrongEnd { agent, goal: task.goal, found: path[makespan] });
            }
        }
        Ok(makespan)
    }

    fn check_step(
        &self,
        paths: &[Vec<Cell>],
        step: usize,
        standing: &mut HashMap<Cell, usize>,
    ) -> Result<(), Fault> {
        standing.clear();
        for (agent, path) in paths.iter().enumerate() {
            let (from, to) = (path[step - 1], path[step]);
            if from.distance(to) > 1 {
                return Err(Fault::Jump { step, agent, from, to });
            }
            if !self.maze().is_open(to) {
                return Err(Fault::Wall { step, agent, cell: to });
            }
            let earlier_on = |cell| match paths.len() <= FEW_AGENTS {
                true => paths[..agent].iter().position(|other| other[step] == cell),
                false => standing.get(&cell).copied(),
            };
            if let Some(other) = earlier_on(to) {
                return Err(Fault::Collision { step, agents: [other, agent], cell: to });
            }
            if let Some(other) = earlier_on(from).filter(|&other| paths[other][step - 1] == to) {
                return Err(Fault::Swap { step, agents: [other, agent], cells: [to, from] });
            }
            if paths.len() > FEW_AGENTS {
                standing.insert(to, agent);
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
