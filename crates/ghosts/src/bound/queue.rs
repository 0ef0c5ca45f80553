//! The queue at a cut: a set of cells that many agents cannot get round.
//!
//! Each of them must stand on one of those cells at some time: late enough to have come from its start, and
//! early enough to go on to its goal. No two can take the same cell and time. So a horizon is too short if
//! the agents cannot be matched to such slots.

use std::cell::LazyCell;

use gridwright_base::{Budget, ProofKind};

use super::Bound;
use crate::graph::{FAR, Instance, Node};

/// What the queue at `cut` proves, if that is more than `known`. It holds for any set of open cells.
pub(super) fn bound(instance: &Instance, cut: &[Node], known: u32, budget: &mut Budget) -> Option<Bound> {
    let mut queue = Queue::new(instance, cut, known, budget)?;
    let mut waiting: Vec<usize> = (0..queue.windows.len()).collect();
    waiting.sort_by_key(|&agent| {
        std::cmp::Reverse(queue.windows[agent].iter().map(|window| window.after).min())
    });
    let mut proved = None;
    for agent in waiting {
        while budget.spend(1) && !queue.seat(agent, budget) {
            queue.horizon += 1;
            queue.seats.iter_mut().for_each(|seats| seats.push(None));
            proved = Some(queue.horizon);
        }
    }
    proved.map(|steps| {
        let cells: Vec<String> = cut.iter().map(|&node| instance.graph.place(node)).collect();
        let agents = queue.windows.len();
        let text = format!(
            "{agents} agents must pass {}, and each such cell holds one at a time",
            cells.join(" or ")
        );
        let proof = ProofKind::Cut.because(text).agents(queue.passing);
        Bound { steps, proof: proof.cells(cut.iter().map(|&node| instance.graph.cell(node))) }
    })
}

/// An agent's distances from its start to a cell, and from there to its goal.
#[derive(Clone, Copy)]
struct Window {
    before: u32,
    after: u32,
}

struct Queue {
    /// The agents that must pass.
    passing: Vec<usize>,
    /// For each of them, and each cell.
    windows: Vec<Vec<Window>>,
    horizon: u32,
    /// For each cell and time, who takes it.
    seats: Vec<Vec<Option<u16>>>,
}

impl Queue {
    fn new(instance: &Instance, cut: &[Node], horizon: u32, budget: &mut Budget) -> Option<Self> {
        // This floods the whole maze, so it waits until the budget is known to have something left.
        let passing = LazyCell::new(|| must_pass(instance, cut));
        let (graph, mut windows) = (&instance.graph, Vec::new());
        for &node in cut {
            budget.spend(graph.open_count() as u64 / 2).then_some(())?;
            let distances = graph.distances(node);
            windows.resize(passing.len(), Vec::new());
            for (windows, &agent) in windows.iter_mut().zip(&*passing) {
                let [before, after] =
                    [&instance.starts, &instance.goals].map(|ends| distances[ends[agent] as usize]);
                windows.push(Window { before, after });
            }
        }
        let seats = vec![vec![None; horizon as usize + 1]; cut.len()];
        Some(Self { passing: passing.clone(), windows, horizon, seats })
    }

    /// Gives `agent` a slot, moving others along an augmenting path if need be. `false` proves that
    /// there is none.
    fn seat(&mut self, agent: usize, budget: &mut Budget) -> bool {
        // Each agent reached, with the slot that it holds and the entry of the agent that would take it.
        let mut reached = vec![(agent, None)];
        let mut is_reached = vec![false; self.windows.len()];
        let mut next = 0;
        while let Some(&(seeker, _)) = reached.get(next) {
            for (cell, window) in self.windows[seeker].iter().enumerate() {
                let end = (self.horizon + 1).saturating_sub(window.after);
                if !budget.spend(1 + u64::from(end.saturating_sub(window.before)) / 16) {
                    return true;
                }
                for time in window.before as usize..end as usize {
                    match self.seats[cell][time].map(usize::from) {
                        Some(holder) if is_reached[holder] => {}
                        Some(holder) => {
                            is_reached[holder] = true;
                            reached.push((holder, Some((cell, time, next))));
                        }
                        None => {
                            let mut vacancy = Some((cell, time, next));
                            while let Some((cell, time, taker)) = vacancy {
                                self.seats[cell][time] = Some(reached[taker].0 as u16);
                                vacancy = reached[taker].1;
                            }
                            return true;
                        }
                    }
                }
            }
            next += 1;
        }
        false
    }
}

/// The agents whose every path meets `cut`. Each must be able to reach its goal.
fn must_pass(instance: &Instance, cut: &[Node]) -> Vec<usize> {
    const ON_CUT: u32 = FAR - 1;
    let graph = &instance.graph;
    let mut parts = vec![FAR; graph.span()];
    cut.iter().for_each(|&node| parts[node as usize] = ON_CUT);
    for &start in &instance.starts {
        let mut stack = vec![start];
        while let Some(node) = stack.pop() {
            if parts[node as usize] == FAR {
                parts[node as usize] = start;
                stack.extend(graph.neighbours(node).filter(|&side| parts[side as usize] == FAR));
            }
        }
    }
    let part = |ends: &[Node], agent: usize| parts[ends[agent] as usize];
    let passes = |&agent: &usize| {
        part(&instance.starts, agent) == ON_CUT
            || part(&instance.starts, agent) != part(&instance.goals, agent)
    };
    (0..instance.agent_count()).filter(passes).collect()
}
