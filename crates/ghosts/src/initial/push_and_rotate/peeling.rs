//! The order in which cells can be filled for good without cutting the rest apart: a spanning forest, taken
//! down leaf by leaf.

use std::collections::VecDeque;

use crate::graph::{Graph, Node, STAY, directions, opposite};

const PRESENT: u8 = 1 << STAY;

#[derive(Clone)]
pub(super) struct Forest<'a> {
    graph: &'a Graph,
    /// For each node, a bit for each direction in which it has an edge of the forest, and [`PRESENT`].
    links: Vec<u8>,
}

impl<'a> Forest<'a> {
    /// A forest that grows on from one of `goals` only where it must, so that most of them are leaves.
    pub fn new(graph: &'a Graph, goals: &[Node]) -> Self {
        let mut is_goal = vec![false; graph.span()];
        goals.iter().for_each(|&goal| is_goal[goal as usize] = true);
        let mut links = vec![0; graph.span()];
        let mut queues = [VecDeque::new(), VecDeque::new()];
        for &root in goals {
            if links[root as usize] == 0 {
                links[root as usize] = PRESENT;
                queues[0].push_back(root);
            }
            while let Some(node) = queues.iter_mut().find_map(VecDeque::pop_front) {
                for direction in directions(graph.exits(node)) {
                    let side = graph.step(node, direction);
                    if links[side as usize] == 0 {
                        links[side as usize] = PRESENT | 1 << opposite(direction);
                        links[node as usize] |= 1 << direction;
                        queues[usize::from(is_goal[side as usize])].push_back(side);
                    }
                }
            }
        }
        Self { graph, links }
    }

    #[inline]
    pub fn contains(&self, node: Node) -> bool {
        self.links[node as usize] != 0
    }

    pub fn is_leaf(&self, node: Node) -> bool {
        self.contains(node) && (self.links[node as usize] & !PRESENT).count_ones() <= 1
    }

    /// Removes a leaf. Returns the cell that it hung from.
    pub fn peel(&mut self, leaf: Node) -> Option<Node> {
        let direction = directions(std::mem::take(&mut self.links[leaf as usize]) & !PRESENT).next()?;
        let stem = self.graph.step(leaf, direction);
        self.links[stem as usize] &= !(1 << opposite(direction));
        Some(stem)
    }
}
