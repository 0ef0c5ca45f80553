//! The maze's bridges: the edges that lie on no cycle, gathered into corridors.
//!
//! Cells are ranked in depth-first order. All that lies beyond a bridge is then one range of ranks, and so
//! is the inside of a corridor.

use std::ops::Range;

use gridwright_base::Budget;

use super::{Graph, Node, directions};

pub(crate) type Rank = u32;

const UNSEEN: Rank = Rank::MAX;

#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub node: Node,
    /// The first cell of its component. It is its own parent.
    pub root: Rank,
    pub parent: Rank,
    /// One past its last descendant.
    end: Rank,
    /// The least rank that it or a descendant has an edge to, besides the edge to its parent.
    low: Rank,
    pub is_on_cycle: bool,
    /// How many cycles it closes, by an edge to an ancestor.
    pub closes: u8,
}

/// A longest chain of bridges without a fork. Its cells are `top`, then the ranks `first..=bottom`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corridor {
    pub top: Rank,
    pub first: Rank,
    pub bottom: Rank,
}

impl Corridor {
    /// The number of steps from end to end.
    pub fn length(self) -> u32 {
        self.bottom - self.first + 1
    }
}

pub(crate) struct Bridges {
    ranks: Vec<Rank>,
    pub places: Vec<Place>,
    /// In order of rank.
    pub corridors: Vec<Corridor>,
}

impl Bridges {
    pub fn new(graph: &Graph, budget: &mut Budget) -> Option<Self> {
        let mut bridges = Self {
            ranks: vec![UNSEEN; graph.span()],
            places: Vec::with_capacity(graph.open_count()),
            corridors: Vec::new(),
        };
        // A root inside a corridor would cut it in two. Only a ring has no other cell.
        let ends = graph.open_nodes().filter(|&node| graph.degree(node) != 2);
        for root in ends.chain(graph.open_nodes()) {
            if bridges.rank(root) == UNSEEN {
                bridges.explore(graph, root, budget)?;
            }
        }
        for rank in 0..bridges.places.len() as Rank {
            if bridges.hangs_by_bridge(rank) {
                let top = bridges.place(rank).parent;
                match bridges.corridors.last_mut() {
                    Some(corridor)
                        if corridor.bottom == top && graph.degree(bridges.places[top as usize].node) == 2 =>
                    {
                        corridor.bottom = rank;
                    }
                    _ => bridges.corridors.push(Corridor { top, first: rank, bottom: rank }),
                }
            }
        }
        Some(bridges)
    }

    /// The most that finding, holding and using them takes.
    pub fn bytes(graph: &Graph) -> u64 {
        (4 * graph.span() + (size_of::<Place>() + size_of::<Corridor>() + 12) * graph.open_count()) as u64
    }

    fn explore(&mut self, graph: &Graph, start: Node, budget: &mut Budget) -> Option<()> {
        let root = self.places.len() as Rank;
        let mut stack = vec![(self.discover(start, root, root), graph.exits(start))];
        while let Some((rank, untried)) = stack.last_mut() {
            let (rank, place) = (*rank, self.place(*rank));
            let Some(direction) = directions(*untried).next() else {
                stack.pop();
                self.leave(rank);
                budget.spend(1).then_some(())?;
                continue;
            };
            *untried &= *untried - 1;
            let side = graph.step(place.node, direction);
            match self.rank(side) {
                UNSEEN => {
                    stack.push((self.discover(side, root, rank), graph.exits(side)));
                    budget.spend(1).then_some(())?;
                }
                ancestor if ancestor < place.parent => {
                    let place = &mut self.places[rank as usize];
                    place.low = place.low.min(ancestor);
                    place.closes += 1;
                }
                _ => {}
            }
        }
        Some(())
    }

    fn discover(&mut self, node: Node, root: Rank, parent: Rank) -> Rank {
        let rank = self.places.len() as Rank;
        self.ranks[node as usize] = rank;
        self.places.push(Place { node, root, parent, end: rank, low: rank, is_on_cycle: false, closes: 0 });
        rank
    }

    fn leave(&mut self, rank: Rank) {
        self.places[rank as usize].end = self.places.len() as Rank;
        let Place { parent, low, .. } = self.place(rank);
        if low < rank {
            self.places[rank as usize].is_on_cycle = true;
            let parent = &mut self.places[parent as usize];
            parent.is_on_cycle = true;
            parent.low = parent.low.min(low);
        }
    }

    pub fn rank(&self, node: Node) -> Rank {
        self.ranks[node as usize]
    }

    pub fn place(&self, rank: Rank) -> Place {
        self.places[rank as usize]
    }

    /// The cell and its descendants.
    pub fn subtree(&self, rank: Rank) -> Range<Rank> {
        rank..self.place(rank).end
    }

    /// Whether the edge to the cell's parent is a bridge.
    pub fn hangs_by_bridge(&self, rank: Rank) -> bool {
        let place = self.place(rank);
        place.low == rank && place.root != rank
    }

    /// How many edges are bridges.
    pub fn count(&self) -> usize {
        self.corridors.iter().map(|corridor| corridor.length() as usize).sum()
    }

    /// Whether the edge between two neighbours is a bridge.
    pub fn is_bridge(&self, one: Node, other: Node) -> bool {
        let [one, other] = [one, other].map(|node| self.rank(node));
        self.hangs_by_bridge(one.max(other)) && self.place(one.max(other)).parent == one.min(other)
    }

    /// The corridor of the bridge that `rank` hangs by.
    pub fn corridor_above(&self, rank: Rank) -> Corridor {
        self.corridors[self.corridors.partition_point(|corridor| corridor.bottom < rank)]
    }

    /// A corridor as messages name it.
    pub fn name(&self, graph: &Graph, corridor: Corridor) -> String {
        let [top, bottom] = [corridor.top, corridor.bottom].map(|end| graph.place(self.place(end).node));
        format!("the corridor from {top} to {bottom}")
    }
}
