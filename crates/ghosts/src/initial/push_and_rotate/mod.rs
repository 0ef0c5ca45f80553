//! A plan for every solvable puzzle, in polynomial time: by pushing and swapping, as in Push and Rotate (de
//! Wilde, ter Mors and Witteveen, 2014), with every move as early as it can be.

mod bfs;
mod delivery;
mod peeling;
mod schedule;
mod sipp;
mod swap;
#[cfg(test)]
mod tests;

use gridwright_base::Budget;

use self::delivery::Delivery;
use crate::graph::{Bridges, Instance, Node, Timeline};
use crate::params::push_and_rotate::*;

/// A plan from `starts`, or `None` if the budget ends first. The puzzle must be solvable. The agents'
/// `distances` only guide it, and each `attempt` takes them in another order.
pub(crate) fn plan(
    instance: &Instance,
    starts: &[Node],
    bridges: &Bridges,
    distances: &[u32],
    attempt: usize,
    budget: &mut Budget,
) -> Option<Timeline> {
    if Delivery::bytes(instance) > budget.memory() / 4 {
        budget.run_out_of_memory();
        return None;
    }
    let mut random = budget.random();
    // Traffic that goes one way round the maze goes before the rest, so that corridors are seldom reversed.
    let cells = instance.graph.open_count();
    let origin = if attempt == 0 { 0 } else { random.below(cells) };
    let rank = |node: Node| (bridges.rank(node) as usize + origin) % cells;
    let priority = |agent: usize| (rank(starts[agent]) < rank(instance.goals[agent]), distances[agent]);
    let mut order = Vec::from_iter(0..instance.agent_count());
    order.sort_by_key(|&agent| std::cmp::Reverse(priority(agent)));
    let mut delivery = Delivery::new(instance, starts, bridges);
    let is_roomy = (order.len() as f64) < RELAY_DENSITY.get() * cells as f64;
    if is_roomy && order.len() >= LEAST_RELAYED_AGENTS.get() {
        delivery.approach(&instance.goals, &order, budget);
        delivery.finish(&instance.goals, &order, 1, || 0, budget)
    } else {
        let noise = || if attempt == 0 { 0 } else { random.below(BLOCKER_NOISE.get()) };
        delivery.finish(&instance.goals, &order, DELIVERY_CANDIDATES.get(), noise, budget)
    }
}
