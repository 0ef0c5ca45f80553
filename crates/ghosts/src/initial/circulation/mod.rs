//! Short plans for open floors with few free cells, or none, where agents can only move in cycles.
//!
//! Each step turns the set of disjoint cycles that brings the crowd nearest to its goals. Once nearly everybody
//! is within a cell of home that stops paying, and small blocks are sorted by their shortest plans instead.

mod blocks;
mod cycles;
mod floor;

use gridwright_base::Budget;

use self::blocks::Blocks;
use self::cycles::Cycles;
use self::floor::{Floor, rectangles};
use crate::graph::{Instance, Timeline};
use crate::params::circulation::*;

/// Whether the crowd is dense enough, and the floor open enough.
pub(crate) fn suits(instance: &Instance) -> bool {
    let cells = instance.graph.open_count() as f64;
    instance.agent_count() as f64 >= CIRCULATION_DENSITY.get() * cells
        && rectangles::<4>(&instance.graph, 2, 2).count() as f64 >= CIRCULATION_SQUARES.get() * cells
}

/// Legal steps from the starts, to the goals or as near as it gets. Each is annealed for `sweeps`.
pub(crate) fn approach(instance: &Instance, sweeps: usize, budget: &mut Budget) -> Option<Timeline> {
    let mut floor = Floor::new(instance);
    let (mut cycles, blocks) = (Cycles::new(&instance.graph, budget.random()), Blocks::new(&instance.graph));
    for _ in 0..CIRCULATION_ALTERNATIONS.get() {
        loop {
            let before = floor.mean_square_distance();
            floor.advance(cycles.choose(&floor, sweeps, budget)?, budget)?;
            let gain = before - floor.mean_square_distance();
            if gain <= LEAST_CIRCULATION_GAIN.get() * before.min(1.0) {
                break;
            }
        }
        blocks.sort(&mut floor, budget)?;
        if floor.mean_square_distance() == 0.0 {
            break;
        }
    }
    Some(floor.timeline)
}
