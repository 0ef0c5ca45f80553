//! Short plans for open floors with few free cells, or none, where agents can only move in cycles.
//!
//! Each step turns the set of disjoint cycles that brings the crowd nearest to its goals. Once nearly everybody
//! is within a cell of home that stops paying, and small blocks are sorted by their shortest plans instead.

mod blocks;
mod cycles;

use gridwright_base::{Budget, Cell};

use self::blocks::Blocks;
use self::cycles::Cycles;
use super::params::*;
use crate::graph::{Graph, Instance, Node, Timeline};

/// The goal of an empty cell's occupant.
const NO_GOAL: Node = Node::MAX;

/// Whether the crowd is dense enough, and the floor open enough.
pub(super) fn suits(instance: &Instance) -> bool {
    let cells = instance.graph.open_count() as f64;
    instance.agent_count() as f64 >= CIRCULATION_DENSITY * cells
        && rectangles::<4>(&instance.graph, 2, 2).count() as f64 >= CIRCULATION_SQUARES * cells
}

/// Legal steps from the starts, to the goals or as near as it gets. Each is annealed for `sweeps`.
pub(super) fn approach(instance: &Instance, sweeps: usize, budget: &mut Budget) -> Option<Timeline> {
    let mut floor = Floor { instance, goals: vec![NO_GOAL; instance.graph.span()], timeline: Vec::new() };
    floor.enter(instance.starts.clone());
    let (mut cycles, blocks) = (Cycles::new(&instance.graph, budget.random()), Blocks::new(&instance.graph));
    for _ in 0..CIRCULATION_ALTERNATIONS {
        loop {
            let before = floor.mean_square_distance();
            floor.advance(cycles.choose(&floor, sweeps, budget)?, budget)?;
            let gain = before - floor.mean_square_distance();
            if gain <= LEAST_CIRCULATION_GAIN * before.min(1.0) {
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

/// The steps so far, and where they have left everybody.
struct Floor<'a> {
    instance: &'a Instance,
    /// For each node, the goal of the agent on it.
    goals: Vec<Node>,
    timeline: Timeline,
}

impl Floor<'_> {
    fn now(&self) -> &[Node] {
        &self.timeline[self.timeline.len() - 1]
    }

    /// Moves the agent on each node to its entry in `successors`.
    fn advance(&mut self, successors: &[Node], budget: &mut Budget) -> Option<()> {
        let nodes: Vec<Node> = self.now().iter().map(|&node| successors[node as usize]).collect();
        if (4 * size_of::<Node>() * nodes.len()) as u64 * self.timeline.len() as u64 > budget.memory() {
            budget.run_out_of_memory();
        }
        self.enter(nodes);
        budget.spend(self.instance.agent_count() as u64).then_some(())
    }

    fn enter(&mut self, nodes: Vec<Node>) {
        self.goals.fill(NO_GOAL);
        nodes.iter().zip(&self.instance.goals).for_each(|(&node, &goal)| self.goals[node as usize] = goal);
        self.timeline.push(nodes);
    }

    /// How far from its goal the agent on `from` would be on `to`, as the crow flies, and squared.
    fn square_distance(&self, from: Node, to: Node) -> f32 {
        if self.goals[from as usize] == NO_GOAL {
            return 0.0;
        }
        let [here, goal] = [to, self.goals[from as usize]].map(|node| self.instance.graph.cell(node));
        f32::from(here.row.abs_diff(goal.row)).powi(2) + f32::from(here.column.abs_diff(goal.column)).powi(2)
    }

    fn mean_square_distance(&self) -> f64 {
        let total: f64 = self.now().iter().map(|&node| f64::from(self.square_distance(node, node))).sum();
        total / self.now().len() as f64
    }
}

/// Every rectangle of open cells of this shape, row by row.
fn rectangles<const CELLS: usize>(
    graph: &Graph,
    rows: u16,
    columns: u16,
) -> impl Iterator<Item = [Node; CELLS]> {
    let fits = move |corner: &Cell| {
        graph.size().contains(Cell::new(corner.row + rows - 1, corner.column + columns - 1))
    };
    let cells = move |corner: Cell| {
        std::array::from_fn(|index| {
            graph.node(Cell::new(corner.row + index as u16 / columns, corner.column + index as u16 % columns))
        })
    };
    graph
        .size()
        .cells()
        .filter(fits)
        .map(cells)
        .filter(|cells| cells.iter().all(|&node| graph.moves(node) != 0))
}
