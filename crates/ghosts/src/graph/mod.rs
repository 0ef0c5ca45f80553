//! A puzzle in the form that the crowd searches and their bounds work on: cells as numbers.

mod bridges;
mod distances;
mod flood;

pub(crate) use bridges::{Bridges, Corridor, Rank};
pub(crate) use distances::DistanceTables;
use gridwright_base::{Cell, Size};

use crate::rules::{arrival, place};
use crate::{Maze, Plan, Puzzle};

/// A cell: its row times the graph's stride, plus its column.
pub(crate) type Node = u32;

/// Up, left, right or down, from 0 to 3; or [`STAY`].
pub(crate) type Direction = usize;
pub(crate) const STAY: Direction = 4;

/// The distance to a cell that cannot be reached.
pub(crate) const FAR: u32 = u32::MAX;

/// For each time, where each agent stands.
pub(crate) type Timeline = Vec<Vec<Node>>;

/// Timelines are turned into plans so many steps at a time, which stay in the cache.
const TRANSPOSED_STEPS: usize = 64;

pub(crate) const fn opposite(direction: Direction) -> Direction {
    3 - direction
}

/// The directions whose bits are set in `mask`.
#[inline]
pub(crate) fn directions(mut mask: u8) -> impl Iterator<Item = Direction> + Clone {
    std::iter::from_fn(move || {
        let direction = (mask != 0).then(|| mask.trailing_zeros() as Direction);
        mask &= mask.wrapping_sub(1);
        direction
    })
}

pub(crate) struct Graph {
    size: Size,
    /// The stride is a power of two, so that a node splits into row and column without a division.
    shift: u32,
    offsets: [u32; 5],
    /// For each node, a bit for each direction that an agent may take from it. Walls have none.
    moves: Vec<u8>,
    open_count: usize,
}

impl Graph {
    pub fn new(maze: &Maze) -> Self {
        let size = maze.size();
        let stride = u32::from(size.columns).next_power_of_two().max(2);
        let mut graph = Self {
            size,
            shift: stride.ilog2(),
            offsets: [stride.wrapping_neg(), u32::MAX, 1, stride, 0],
            moves: vec![0; usize::from(size.rows) * stride as usize],
            open_count: 0,
        };
        for cell in maze.open_cells() {
            let node = graph.node(cell) as usize;
            graph.open_count += 1;
            graph.moves[node] = 1 << STAY;
            let above = (cell.row > 0).then(|| (0, node - stride as usize));
            let left = (cell.column > 0).then(|| (1, node - 1));
            for (direction, side) in above.into_iter().chain(left) {
                if graph.moves[side] != 0 {
                    graph.moves[node] |= 1 << direction;
                    graph.moves[side] |= 1 << opposite(direction);
                }
            }
        }
        graph
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// The length of a table with an entry for each node, walls included.
    pub fn span(&self) -> usize {
        self.moves.len()
    }

    pub fn open_count(&self) -> usize {
        self.open_count
    }

    pub fn open_nodes(&self) -> impl Iterator<Item = Node> {
        (0..self.span() as Node).filter(|&node| self.moves(node) != 0)
    }

    #[inline]
    pub fn node(&self, cell: Cell) -> Node {
        Node::from(cell.row) << self.shift | Node::from(cell.column)
    }

    #[inline]
    pub fn cell(&self, node: Node) -> Cell {
        Cell::new((node >> self.shift) as u16, (node & ((1 << self.shift) - 1)) as u16)
    }

    /// A bit for each direction that may be taken from `node`, [`STAY`] included.
    #[inline]
    pub fn moves(&self, node: Node) -> u8 {
        self.moves[node as usize]
    }

    /// A bit for each direction in which `node` has a neighbour.
    #[inline]
    pub fn exits(&self, node: Node) -> u8 {
        self.moves(node) & !(1 << STAY)
    }

    #[inline]
    pub fn degree(&self, node: Node) -> u32 {
        self.exits(node).count_ones()
    }

    #[inline]
    pub fn step(&self, node: Node, direction: Direction) -> Node {
        node.wrapping_add(self.offsets[direction])
    }

    /// The direction of a legal move.
    #[inline]
    pub fn direction(&self, from: Node, to: Node) -> Direction {
        let offset = to.wrapping_sub(from) as i32;
        let direction = usize::from(offset >= -1) + usize::from(offset > 0) + usize::from(offset > 1);
        if offset == 0 { STAY } else { direction }
    }

    #[inline]
    pub fn neighbours(&self, node: Node) -> impl Iterator<Item = Node> + Clone {
        directions(self.exits(node)).map(move |direction| self.step(node, direction))
    }

    /// The distance of each node from `source`.
    pub fn distances(&self, source: Node) -> Vec<u32> {
        let mut distances = vec![FAR; self.span()];
        let mut queue = vec![0; self.open_count + 1];
        (queue[0], distances[source as usize]) = (source, 0);
        let (mut head, mut tail) = (0, 1);
        while head < tail {
            let node = queue[head];
            let (exits, onward) = (self.exits(node), distances[node as usize] + 1);
            head += 1;
            // Without branches, which a maze makes unpredictable: a closed side stands for the node itself.
            for direction in 0..STAY {
                let side = if exits >> direction & 1 != 0 { self.step(node, direction) } else { node };
                let known = distances[side as usize];
                distances[side as usize] = known.min(onward);
                queue[tail] = side;
                tail += usize::from(known == FAR);
            }
        }
        distances
    }

    /// A node as messages name it.
    pub fn place(&self, node: Node) -> String {
        place(self.cell(node))
    }
}

pub(crate) struct Instance {
    pub graph: Graph,
    pub starts: Vec<Node>,
    pub goals: Vec<Node>,
}

impl Instance {
    pub fn new(puzzle: &Puzzle) -> Self {
        let graph = Graph::new(puzzle.maze());
        let ends = puzzle.agents().iter().map(|agent| (graph.node(agent.start), graph.node(agent.goal)));
        let (starts, goals) = ends.unzip();
        Self { graph, starts, goals }
    }

    pub fn agent_count(&self) -> usize {
        self.starts.len()
    }

    /// An agent's start and goal.
    #[inline]
    pub fn ends(&self, agent: usize) -> [Cell; 2] {
        [self.starts[agent], self.goals[agent]].map(|node| self.graph.cell(node))
    }

    /// The plan of `timeline`, less any last steps in which nobody moves.
    pub fn plan(&self, timeline: &[Vec<Node>]) -> Plan {
        let timeline = &timeline[..=arrival(timeline)];
        let mut paths: Vec<Vec<Cell>> =
            self.starts.iter().map(|_| Vec::with_capacity(timeline.len())).collect();
        for band in timeline.chunks(TRANSPOSED_STEPS) {
            for (agent, path) in paths.iter_mut().enumerate() {
                path.extend(band.iter().map(|nodes| self.graph.cell(nodes[agent])));
            }
        }
        Plan { paths }
    }
}
