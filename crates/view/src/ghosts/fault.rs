//! The referee's verdict, turned into something to draw: when, where, and in the names that pictures use.

use gridwright_base::Cell;
use gridwright_ghosts::{Fault, Plan, Puzzle};

use super::agents::with_names;

pub struct Mishap {
    pub fault: Fault,
    /// The legal steps before it.
    pub after: usize,
    /// Where each agent at fault stands, and where it tries or ought to go.
    pub attempts: Vec<(Cell, Cell)>,
    pub text: String,
}

impl Mishap {
    pub fn find(puzzle: &Puzzle, plan: &Plan) -> Option<Self> {
        let fault = puzzle.check(plan).err()?;
        let shortest = plan.paths.iter().map(Vec::len).min().unwrap_or(0);
        if matches!(fault, Fault::PathLength { .. }) && shortest > 0 {
            // The steps that every path has can be shown, unless one of them is illegal already.
            let common = Plan { paths: plan.paths.iter().map(|path| path[..shortest].to_vec()).collect() };
            let earlier =
                Self::find(puzzle, &common).filter(|found| !matches!(found.fault, Fault::WrongEnd { .. }));
            if earlier.is_some() {
                return earlier;
            }
        }
        let (after, attempts) = locate(fault, plan, shortest.saturating_sub(1));
        Some(Self { fault, after, attempts, text: with_names(&fault.to_string(), puzzle.agents().len()) })
    }
}

/// `last` is the last step that all paths have.
fn locate(fault: Fault, plan: &Plan, last: usize) -> (usize, Vec<(Cell, Cell)>) {
    let moves = |step: usize, agents: &[usize]| {
        (
            step - 1,
            agents.iter().map(|&agent| (plan.paths[agent][step - 1], plan.paths[agent][step])).collect(),
        )
    };
    match fault {
        Fault::PathCount { .. } => (0, Vec::new()),
        Fault::PathLength { .. } => (last, Vec::new()),
        Fault::WrongStart { start, found, .. } => (0, vec![(start, found)]),
        Fault::Jump { step, agent, .. } | Fault::Wall { step, agent, .. } => moves(step, &[agent]),
        Fault::Collision { step, agents, .. } | Fault::Swap { step, agents, .. } => moves(step, &agents),
        Fault::WrongEnd { found, goal, .. } => (last, vec![(found, goal)]),
    }
}
