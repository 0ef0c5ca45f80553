//! The exact delay of each pair of agents, from any two cells and without the others: an estimate for the joint search.
//!
//! All agents together lose at least what any pair does. Each agent is in `agents - 1` pairs, so they also lose at
//! least the sum over all pairs divided by that. Both estimates are consistent, as costs to go of relaxations.

use gridwright_base::Budget;

use crate::routing::space::{Space, Vertex, WALL};

const NEVER: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct AgentState {
    pub vertex: Vertex,
    /// It is on its goal, and never moves again.
    pub is_settled: bool,
}

pub(super) struct PairDelays {
    /// By vertex, its index among the `cells`. The index `cells` itself stands for a settled agent.
    indices: Vec<u32>,
    cells: usize,
    /// Two agents, and their delay by the index of each.
    tables: Vec<([usize; 2], Vec<u32>)>,
}

impl PairDelays {
    /// `distances` has each agent's from each vertex. `None` if the budget ends first.
    pub fn new(space: &Space, distances: &[Vec<u32>], budget: &mut Budget) -> Option<Self> {
        let is_open = |&vertex: &usize| distances.iter().any(|table| table[vertex] != NEVER);
        let (vertices, mut indices) =
            (Vec::from_iter((0..space.span()).filter(is_open)), vec![NEVER; space.span()]);
        vertices.iter().zip(0..).for_each(|(&vertex, index)| indices[vertex] = index);
        let steps = |&vertex: &usize| {
            let sides = space.neighbours(vertex as Vertex).into_iter().filter(|&side| side != WALL);
            sides.chain([vertex as Vertex]).map(|to| indices[to as usize] as usize).collect()
        };
        let (steps, cells): (Vec<Vec<usize>>, _) = (vertices.iter().map(steps).collect(), vertices.len());
        let mut tables = Vec::new();
        for pair in (0..distances.len()).flat_map(|second| (0..second).map(move |first| [first, second])) {
            let goals = pair.map(|agent| indices[space.goals[agent] as usize] as usize);
            let mut table = costs_to_go(&steps, goals, budget)?;
            let alone = |agent: usize, index| vertices.get(index).map_or(0, |&at| distances[agent][at]);
            for (place, cost) in table.iter_mut().enumerate().filter(|(_, cost)| **cost != NEVER) {
                *cost -= alone(pair[0], place / (cells + 1)) + alone(pair[1], place % (cells + 1));
            }
            tables.push((pair, table));
        }
        Some(Self { indices, cells, tables })
    }

    /// The delay that is certain from `agents` on. `None` if some pair cannot finish.
    pub fn of(&self, agents: &[AgentState]) -> Option<usize> {
        let index = |agent: usize| match agents[agent] {
            AgentState { is_settled: true, .. } => self.cells,
            AgentState { vertex, .. } => self.indices[vertex as usize] as usize,
        };
        let (mut most, mut sum) = (0, 0);
        for ([first, second], table) in &self.tables {
            let delay = table[index(*first) * (self.cells + 1) + index(*second)];
            (most, sum) = (most.max(delay), sum + delay as usize);
        }
        (most != NEVER).then(|| sum.div_ceil((agents.len() - 1).max(1)).max(most as usize))
    }
}

/// The least sum of costs of two agents, by Dijkstra's search from their `goals`. `steps` has where each cell leads.
fn costs_to_go(steps: &[Vec<usize>], goals: [usize; 2], budget: &mut Budget) -> Option<Vec<u32>> {
    let settled = steps.len();
    let place = |[first, second]: [usize; 2]| first * (settled + 1) + second;
    let (mut costs, mut queue) = (vec![NEVER; place([settled; 2]) + 1], vec![vec![[settled; 2]]]);
    costs[place([settled; 2])] = 0;
    let mut cost = 0;
    while cost < queue.len() {
        let Some(ends) = queue[cost].pop() else {
            cost += 1;
            continue;
        };
        if (costs[place(ends)] as usize) < cost {
            continue;
        }
        // A settled agent was on its goal a step earlier, settled or not.
        let stays = goals.map(|goal| [goal, settled]);
        let origins = |agent: usize| steps.get(ends[agent]).map_or(&stays[agent][..], Vec::as_slice);
        let cells = |indices: [usize; 2]| {
            [0, 1].map(|agent| if indices[agent] == settled { goals[agent] } else { indices[agent] })
        };
        let before = cost + ends.iter().filter(|&&end| end != settled).count();
        for starts in origins(0).iter().flat_map(|&first| origins(1).iter().map(move |&it| [first, it])) {
            let [first, second] = cells(starts);
            if first != second && [second, first] != cells(ends) && (before as u32) < costs[place(starts)] {
                costs[place(starts)] = before as u32;
                queue.resize(queue.len().max(before + 1), Vec::new());
                queue[before].push(starts);
            }
        }
        budget.spend(2).then_some(())?;
    }
    Some(costs)
}
