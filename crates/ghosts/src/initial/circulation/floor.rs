//! The floor that cycles and blocks work on.

use gridwright_base::{Budget, Cell};

use crate::graph::{Graph, Instance, Node, Timeline};

/// The goal of an empty cell's occupant.
const NO_GOAL: Node = Node::MAX;

/// The steps so far, and where they have left everybody.
pub(super) struct Floor<'a> {
    pub instance: &'a Instance,
    /// For each node, the goal of the agent on it.
    goals: Vec<Node>,
    pub timeline: Timeline,
}

impl<'a> Floor<'a> {
    pub fn new(instance: &'a Instance) -> Self {
        let mut floor = Self { instance, goals: vec![NO_GOAL; instance.graph.span()], timeline: Vec::new() };
        floor.enter(instance.starts.clone());
        floor
    }

    fn now(&self) -> &[Node] {
        &self.timeline[self.timeline.len() - 1]
    }

    /// Moves the agent on each node to its entry in `successors`.
    pub fn advance(&mut self, successors: &[Node], budget: &mut Budget) -> Option<()> {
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
    pub fn square_distance(&self, from: Node, to: Node) -> f32 {
        if self.goals[from as usize] == NO_GOAL {
            return 0.0;
        }
        let [here, goal] = [to, self.goals[from as usize]].map(|node| self.instance.graph.cell(node));
        f32::from(here.row.abs_diff(goal.row)).powi(2) + f32::from(here.column.abs_diff(goal.column)).powi(2)
    }

    pub fn mean_square_distance(&self) -> f64 {
        let total: f64 = self.now().iter().map(|&node| f64::from(self.square_distance(node, node))).sum();
        total / self.now().len() as f64
    }
}

/// Every rectangle of open cells of this shape, row by row.
pub(super) fn rectangles<const CELLS: usize>(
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
