//! Standing costs that keep traffic apart before any two agents meet.
//!
//! Agents that keep to the flow, and wait where nobody passes, leave room for those routed after them. The
//! flow costs come from the paths and the paths from the flow costs, so lanes form by themselves.

use super::kernel::FlowCosts;
use super::table::Table;
use crate::graph::tiles::{Lanes, Tiles};
use crate::graph::{Direction, Graph, Node, STAY, directions, opposite};
use crate::params::makespan::*;

/// The same small flow cost for every move, and none for waiting.
pub(super) fn of_moving(tiles: &Tiles) -> Vec<FlowCosts> {
    table_of(tiles, |_, direction| u16::from(direction != STAY))
}

/// The flow costs before there is any traffic. They settle on one side everywhere, since lanes that form by
/// themselves take either, and cross where they meet.
pub(super) fn of_keeping_right(tiles: &Tiles) -> Vec<FlowCosts> {
    table_of(tiles, |node, direction| match direction {
        STAY => 0,
        _ => 1 + FLOW_ON_THE_LEFT * u16::from(is_on_the_left(tiles.graph, node, direction)),
    })
}

/// Whether an agent that arrives at `node` from `direction` is in the left lane: it runs beside open cells on its
/// right, and not on its left.
fn is_on_the_left(graph: &Graph, node: Node, direction: Direction) -> bool {
    const RIGHT_OF_ARRIVAL: [Direction; 4] = [1, 3, 0, 2];
    let beside = graph.exits(node) & graph.exits(graph.step(node, direction));
    let right = RIGHT_OF_ARRIVAL[direction];
    beside >> right & 1 != 0 && beside >> opposite(right) & 1 == 0
}

/// What each move would lose to the table's traffic, if that were spread evenly over time.
pub(super) fn of_traffic(table: &Table) -> Vec<FlowCosts> {
    let graph = table.tiles.graph;
    let mut arrivals = vec![[0u32; 5]; graph.span()];
    for layers in table.layers.windows(2) {
        for (&from, &to) in layers[0].nodes.iter().zip(&layers[1].nodes) {
            arrivals[to as usize][graph.direction(to, from)] += 1;
        }
    }
    let horizon = table.horizon().max(1) as u32;
    table_of(table.tiles, |node, direction| {
        let here = &arrivals[node as usize];
        let passing: u32 = here[..STAY].iter().sum();
        let load = match direction {
            STAY => FLOW_IN_THE_WAY * passing,
            _ => {
                let against = arrivals[graph.step(node, direction) as usize][opposite(direction)];
                FLOW_MOVE * horizon + FLOW_AGAINST * against + FLOW_ACROSS * (passing - here[direction])
            }
        };
        ((load + horizon / 2) / horizon).min(MAX_FLOW_COST) as u16
    })
}

/// Flow costs of `cost(node, direction)` for arriving at a node from that direction. Walls cannot be entered.
pub(super) fn table_of(tiles: &Tiles, mut cost: impl FnMut(Node, Direction) -> u16) -> Vec<FlowCosts> {
    let mut flow_costs = vec![[Lanes::BLOCKED; 5]; tiles.count()];
    for node in tiles.graph.open_nodes() {
        let (tile, lane) = tiles.locate(node);
        for direction in directions(tiles.graph.moves(node)) {
            flow_costs[tile][direction].0[lane] = cost(node, direction);
        }
    }
    flow_costs
}
