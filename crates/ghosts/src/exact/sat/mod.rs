//! Whether some agents, with all others taken away, have a plan of a given length: as a SAT problem.
//!
//! A variable says that an agent stands on a cell at a time. Others say which way whoever stands on a cell
//! moves on, so that one clause forbids a trade of places for all agents at once (Asín Achá and others,
//! 2022). Clause learning finds the few agents and cells that matter, where a joint search would list every
//! position of the rest.

mod solver;

use batsat::Lit;
use gridwright_base::Budget;

use self::solver::Solver;
use crate::graph::{Graph, Instance, Node, STAY, Timeline, directions, opposite};

/// About the work of writing the clauses of one position, and of looking at them a few times.
const WORK_PER_POSITION: u64 = 60;

/// Where one agent may stand at one time, in order of node.
type Positions = Vec<(Node, Lit)>;

/// A plan of `horizon` steps for `agents`, if they have one. `None` if the budget is too small to tell.
pub(super) fn decide(
    instance: &Instance,
    agents: &[usize],
    horizon: u32,
    budget: &mut Budget,
) -> Option<Option<Timeline>> {
    let mut formula = Formula { graph: &instance.graph, solver: Solver::new(), times: Vec::new() };
    formula.place(&windows(instance, agents, horizon, budget)?, horizon);
    for time in 0..horizon as usize {
        formula.link(time);
        if !formula.solver.pay(budget) {
            return None;
        }
    }
    Some(formula.solver.solve(budget)?.then(|| formula.timeline()))
}

/// A node, and the first and last time at which an agent can be there.
type Window = (Node, u32, u32);

/// Each agent's windows, unless they are too many to be worth writing down.
fn windows(
    instance: &Instance,
    agents: &[usize],
    horizon: u32,
    budget: &mut Budget,
) -> Option<Vec<Vec<Window>>> {
    let graph = &instance.graph;
    let mut room =
        budget.nodes_left().map_or(u64::MAX, |left| left / WORK_PER_POSITION).min(budget.memory() / 2048);
    let of_agent = |&agent: &usize| {
        if !budget.spend(graph.open_count() as u64 / 2) {
            return None;
        }
        let [before, after] = [instance.starts[agent], instance.goals[agent]].map(|end| graph.distances(end));
        let window =
            |node: Node| Some((node, before[node as usize], horizon.checked_sub(after[node as usize])?));
        let windows: Vec<Window> =
            graph.open_nodes().filter_map(window).filter(|(_, first, last)| first <= last).collect();
        room = room.checked_sub(windows.iter().map(|(_, first, last)| u64::from(last - first + 1)).sum())?;
        Some(windows)
    };
    agents.iter().map(of_agent).collect()
}

struct Formula<'a> {
    graph: &'a Graph,
    solver: Solver,
    /// For each time and agent.
    times: Vec<Vec<Positions>>,
}

impl Formula<'_> {
    /// Makes the positions. Each agent is on at least one at a time.
    fn place(&mut self, windows: &[Vec<Window>], horizon: u32) {
        self.times = vec![vec![Vec::new(); windows.len()]; horizon as usize + 1];
        for (agent, windows) in windows.iter().enumerate() {
            for &(node, first, last) in windows {
                for time in first..=last {
                    self.times[time as usize][agent].push((node, self.solver.variable()));
                }
            }
        }
        for positions in self.times.iter().flatten() {
            self.solver.any_of(positions.iter().map(|&(_, literal)| literal));
        }
    }

    /// Adds the rules of the step after `time`.
    fn link(&mut self, time: usize) {
        let (graph, solver) = (self.graph, &mut self.solver);
        let (now, next) = (&self.times[time], &self.times[time + 1]);
        let shifts = Shifts::new(graph, now, solver);
        for (now, next) in now.iter().zip(next) {
            for &(node, here) in now {
                for direction in directions(graph.moves(node)) {
                    let (shift, there) =
                        (shifts.of(node)[direction], find(next, graph.step(node, direction)));
                    solver.any_of([!here, !shift].into_iter().chain(there));
                    there.into_iter().for_each(|there| solver.any_of([!here, !there, shift]));
                }
            }
            for (from, to) in [(now, next), (next, now)] {
                for &(node, here) in from {
                    let ways =
                        directions(graph.moves(node)).filter_map(|way| find(to, graph.step(node, way)));
                    solver.any_of(ways.chain([!here]));
                }
            }
        }
        let mut claims = next.concat();
        claims.sort_by_key(|&(node, _)| node);
        for claims in claims.chunk_by(|a, b| a.0 == b.0) {
            solver.at_most_one(&claims.iter().map(|&(_, literal)| literal).collect::<Vec<_>>());
        }
    }

    /// The shifts leave each agent one way on from its start, and every true position has a way back there.
    fn timeline(&self) -> Timeline {
        let node = |positions: &Positions| {
            positions.iter().find(|&&(_, literal)| self.solver.holds(literal)).expect("a clause says so").0
        };
        self.times.iter().map(|agents| agents.iter().map(node).collect()).collect()
    }
}

/// For each node that somebody may stand on, in order, which way its occupant goes.
struct Shifts(Vec<(Node, [Lit; 5])>);

impl Shifts {
    fn new(graph: &Graph, agents: &[Positions], solver: &mut Solver) -> Self {
        let mut nodes: Vec<Node> = agents.iter().flatten().map(|&(node, _)| node).collect();
        nodes.sort_unstable();
        nodes.dedup();
        let mut shifts = Vec::new();
        for node in nodes {
            let mut ways = [Lit::UNDEF; 5];
            directions(graph.moves(node)).for_each(|direction| ways[direction] = solver.variable());
            let open: Vec<Lit> = directions(graph.moves(node)).map(|direction| ways[direction]).collect();
            solver.at_most_one(&open);
            solver.any_of(open);
            for direction in directions(graph.moves(node)).filter(|&direction| direction != STAY) {
                if let Some(facing) = find::<[Lit; 5]>(&shifts, graph.step(node, direction)) {
                    solver.any_of([!ways[direction], !facing[opposite(direction)]]);
                }
            }
            shifts.push((node, ways));
        }
        Self(shifts)
    }

    fn of(&self, node: Node) -> [Lit; 5] {
        find(&self.0, node).expect("somebody may stand there")
    }
}

fn find<T: Copy>(entries: &[(Node, T)], node: Node) -> Option<T> {
    entries.binary_search_by_key(&node, |&(node, _)| node).ok().map(|index| entries[index].1)
}
