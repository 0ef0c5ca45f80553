//! Plans of a fixed length, by negotiation.
//!
//! Every agent has a path that reaches its goal by the horizon, but paths may conflict. One agent in conflict
//! after another takes its cheapest path, and each place and time where it was in conflict grows dearer, until
//! those who have another way take it.

mod conflict_graph;
mod flow;
pub(crate) mod horizon;
mod negotiation;
#[cfg(test)]
mod tests;

use gridwright_base::Budget;

use crate::graph::{DistanceTables, Instance};
use crate::routing::space::{MAX_HORIZON, Path, Space};

/// What every negotiation of one puzzle shares, and never changes.
pub(crate) struct Context {
    pub space: Space,
    /// A shortest path for each agent, or on a large maze one that is nearly so.
    shortest: Vec<Path>,
}

impl Context {
    /// `None` if the budget ends, or its memory does. No way in `tables` may be longer than the bound.
    pub fn new(instance: &Instance, tables: &mut DistanceTables, budget: &mut Budget) -> Option<Self> {
        let steps: u64 = tables.lengths().iter().map(|&distance| u64::from(distance)).sum();
        if !budget.can_hold(4 * (Space::bytes(instance) + 4 * steps)) {
            return None;
        }
        let (space, mut random) = (Space::new(instance, MAX_HORIZON), budget.random());
        let shortest = (0..instance.agent_count()).map(|agent| {
            let nodes = tables.path(agent, |choices| random.below(choices));
            let cells = Vec::from_iter(nodes.into_iter().map(|node| instance.graph.cell(node)));
            budget.spend(cells.len() as u64 / 2).then(|| space.path(&cells))
        });
        Some(Self { shortest: shortest.collect::<Option<_>>()?, space })
    }
}
