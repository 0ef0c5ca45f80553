//! The referee's verdict, turned into something to draw: when, where, and in the names that pictures use.

use gridwright_base::Cell;
use gridwright_ghosts::{Fault, Plan, Puzzle};

use super::agents::name;

#[derive(serde::Serialize)]
pub struct Mishap {
    pub text: String,
    /// Where each agent at fault stands, and where it tries or ought to go.
    pub attempts: Vec<(Cell, Cell)>,
}

impl Mishap {
    /// A referee numbers agents from 0, as pictures of crowds do. Where the `count` have letters, so does the text.
    pub fn new(fault: impl ToString, count: usize, attempts: Vec<(Cell, Cell)>) -> Self {
        let mut words = Vec::<String>::new();
        for word in fault.to_string().split(' ') {
            let is_agent = words.last().is_some_and(|last| ["agent", "agents", "and"].contains(&&**last));
            let agent = word.parse().ok().filter(|_| is_agent);
            words.push(agent.map_or_else(|| word.to_owned(), |agent| name(count, agent)));
        }
        Self { text: words.join(" "), attempts }
    }

    /// The legal steps of `plan`, and the `fault` that follows them.
    pub fn locate(puzzle: &Puzzle, plan: &Plan, fault: Option<Fault>) -> (usize, Option<Self>) {
        let Some(fault) = fault else { return (plan.makespan(), None) };
        let moves = |step: usize, agents: &[usize]| {
            let attempt = |&agent: &usize| (plan.paths[agent][step - 1], plan.paths[agent][step]);
            (step - 1, agents.iter().map(attempt).collect())
        };
        let last = shortest(plan).saturating_sub(1);
        let (steps, attempts) = match fault {
            Fault::PathCount { .. } => (0, Vec::new()),
            Fault::PathLength { .. } => (last, Vec::new()),
            Fault::WrongStart { start, found, .. } => (0, vec![(start, found)]),
            Fault::Jump { step, agent, .. } | Fault::Wall { step, agent, .. } => moves(step, &[agent]),
            Fault::Collision { step, agents, .. } | Fault::Swap { step, agents, .. } => moves(step, &agents),
            Fault::WrongEnd { found, goal, .. } => (last, vec![(found, goal)]),
        };
        (steps, Some(Self::new(fault, puzzle.agents().len(), attempts)))
    }
}

/// Paths of unequal length count as a fault only after the steps that all of them have.
pub fn first_fault(puzzle: &Puzzle, plan: &Plan) -> Option<Fault> {
    let (fault, length) = (puzzle.check(plan).err()?, shortest(plan));
    if !matches!(fault, Fault::PathLength { .. }) || length == 0 {
        return Some(fault);
    }
    let common = Plan { paths: plan.paths.iter().map(|path| path[..length].to_vec()).collect() };
    puzzle.check(&common).err().filter(|earlier| !matches!(earlier, Fault::WrongEnd { .. })).or(Some(fault))
}

fn shortest(plan: &Plan) -> usize {
    plan.paths.iter().map(Vec::len).min().unwrap_or(0)
}
