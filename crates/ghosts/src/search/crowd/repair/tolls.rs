//! Standing costs that keep traffic apart before any two agents meet.
//!
//! Agents that keep to the flow, and wait where nobody passes, leave room for those routed after them. The
//! tolls come from the paths and the paths from the tolls, so lanes form by themselves.

use super::kernel::Tolls;
use super::table::Table;
use crate::graph::tiles::{Lanes, Tiles};
use crate::graph::{Direction, Node, STAY, directions, opposite};

const MOVE: u32 = 2;

/// Tolls for a cell that one agent enters at every step: to wait on it, to go against it, and to cross it.
const IN_THE_WAY: u32 = 32;
const AGAINST: u32 = 64;
const ACROSS: u32 = 16;

const MAX_TOLL: u32 = 200;

/// The same small toll for every move, and none for waiting.
pub(super) fn of_moving(tiles: &Tiles) -> Vec<Tolls> {
    tolls(tiles, |_, direction| u16::from(direction != STAY))
}

/// What each move would lose to the table's traffic, if that were spread evenly over time.
pub(super) fn of_traffic(table: &Table) -> Vec<Tolls> {
    let graph = table.tiles.graph;
    let mut arrivals = vec![[0u32; 5]; graph.span()];
    for layers in table.layers.windows(2) {
        for (&from, &to) in layers[0].nodes.iter().zip(&layers[1].nodes) {
            arrivals[to as usize][graph.direction(to, from)] += 1;
        }
    }
    let horizon = table.horizon().max(1) as u32;
    tolls(table.tiles, |node, direction| {
        let here = &arrivals[node as usize];
        let passing: u32 = here[..STAY].iter().sum();
        let load = match direction {
            STAY => IN_THE_WAY * passing,
            _ => {
                let against = arrivals[graph.step(node, direction) as usize][opposite(direction)];
                MOVE * horizon + AGAINST * against + ACROSS * (passing - here[direction])
            }
        };
        ((load + horizon / 2) / horizon).min(MAX_TOLL) as u16
    })
}

/// Tolls of `cost(node, direction)` for arriving at a node from that direction. Walls cannot be entered.
pub(super) fn tolls(tiles: &Tiles, mut cost: impl FnMut(Node, Direction) -> u16) -> Vec<Tolls> {
    let mut tolls = vec![[Lanes::BLOCKED; 5]; tiles.count()];
    for node in tiles.graph.open_nodes() {
        let (tile, lane) = tiles.locate(node);
        for direction in directions(tiles.graph.moves(node)) {
            tolls[tile][direction].0[lane] = cost(node, direction);
        }
    }
    tolls
}
