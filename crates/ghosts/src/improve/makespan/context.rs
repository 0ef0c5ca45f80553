//! What every negotiation of one puzzle shares, and never changes.

use gridwright_base::Budget;

use super::kernel::FlowCosts;
use super::table::Table;
use crate::graph::tiles::Tiles;
use crate::graph::{DistanceTables, Instance, Node};

/// Costs are 16 bits wide, and a path pays at least 1 a move.
const MAX_HORIZON: usize = 30_000;

pub(crate) struct Context<'a> {
    pub instance: &'a Instance,
    pub(super) tiles: Tiles<'a>,
    /// A shortest path for each agent, or on a large maze one that is nearly so.
    pub(super) shortest: Vec<Vec<Node>>,
}

impl<'a> Context<'a> {
    /// `None` if the budget ends, or its memory is too small. No way in `tables` may be longer than the bound.
    pub fn new(instance: &'a Instance, tables: &mut DistanceTables, budget: &mut Budget) -> Option<Self> {
        let mut random = budget.random();
        let steps: u64 = tables.lengths().iter().map(|&distance| u64::from(distance)).sum();
        if steps * size_of::<Node>() as u64 > budget.memory() / 4 {
            return None;
        }
        let shortest = (0..instance.agent_count()).map(|agent| {
            let path = tables.path(agent, |choices| random.below(choices));
            budget.spend(path.len() as u64 / 2).then_some(path)
        });
        let shortest = shortest.collect::<Option<_>>()?;
        Some(Self { instance, tiles: Tiles::new(&instance.graph), shortest })
    }

    pub(super) fn distance(&self, agent: usize) -> usize {
        self.shortest[agent].len() - 1
    }

    /// Whether a table for `horizon`, with room to grow and the plan made of it, fits in half of `memory`.
    /// The rest is for the distances and the searches for bounds.
    pub fn has_room(&self, horizon: usize, memory: u64) -> bool {
        let agents = self.instance.agent_count();
        let standing = 2 * size_of::<FlowCosts>() * self.tiles.count() + 32 * self.instance.graph.span();
        let plans = 4 * size_of::<Node>() * agents * (horizon + 1);
        let table = Table::bytes_for(agents, self.tiles.count(), horizon);
        horizon <= MAX_HORIZON && (standing + plans) as u64 + table * 3 / 2 <= memory / 2
    }
}
