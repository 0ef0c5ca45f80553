//! Breadth-first searches that cost no more than the cells that they reach.

use crate::graph::{Graph, Node};

const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Reached {
    pub node: Node,
    pub distance: u32,
    /// Its place in the order of the search. A source is its own parent.
    parent: u32,
}

pub(super) struct Bfs<'a> {
    graph: &'a Graph,
    /// For each node, its place in `reached`.
    places: Vec<u32>,
    reached: Vec<Reached>,
    pub work: u64,
}

impl<'a> Bfs<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        Self { graph, places: vec![UNREACHED; graph.span()], reached: Vec::new(), work: 0 }
    }

    /// Spreads along the edges that `may_step` allows, until a cell `is_last`. Returns that cell.
    pub fn run(
        &mut self,
        sources: impl IntoIterator<Item = Node>,
        may_step: impl Fn(Reached, Node) -> bool,
        mut is_last: impl FnMut(Reached) -> bool,
    ) -> Option<Node> {
        self.work += self.reached.len() as u64 / 2 + 1;
        self.reached.drain(..).for_each(|reached| self.places[reached.node as usize] = UNREACHED);
        for node in sources {
            self.reach(Reached { node, distance: 0, parent: self.reached.len() as u32 });
        }
        let mut parent = 0;
        while let Some(&from) = self.reached.get(parent as usize) {
            if is_last(from) {
                return Some(from.node);
            }
            for node in self.graph.neighbours(from.node).filter(|&side| may_step(from, side)) {
                self.reach(Reached { node, distance: from.distance + 1, parent });
            }
            parent += 1;
        }
        None
    }

    #[inline]
    fn reach(&mut self, reached: Reached) {
        let place = &mut self.places[reached.node as usize];
        if *place == UNREACHED {
            *place = self.reached.len() as u32;
            self.reached.push(reached);
        }
    }

    /// A shortest path from `source` to a cell that `is_end`.
    pub fn path(
        &mut self,
        source: Node,
        may_step: impl Fn(Node, Node) -> bool,
        is_end: impl Fn(Node) -> bool,
    ) -> Option<Vec<Node>> {
        let end = self.run([source], |from, to| may_step(from.node, to), |reached| is_end(reached.node))?;
        Some(self.path_to(end))
    }

    /// The way by which the last search came to `node`.
    pub fn path_to(&self, node: Node) -> Vec<Node> {
        let mut cursor = self.reached[self.places[node as usize] as usize];
        let mut path = vec![cursor.node; cursor.distance as usize + 1];
        while cursor.distance > 0 {
            cursor = self.reached[cursor.parent as usize];
            path[cursor.distance as usize] = cursor.node;
        }
        path
    }

    /// What the last search reached, in order.
    pub fn reached(&self) -> &[Reached] {
        &self.reached
    }

    #[inline]
    pub fn place(&self, node: Node) -> Option<usize> {
        Some(self.places[node as usize]).filter(|&place| place != UNREACHED).map(|place| place as usize)
    }
}
