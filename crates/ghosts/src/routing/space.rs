//! The puzzle with its cells numbered tile by tile, as the vector sweep needs them.

use gridwright_base::{Cell, Grid};

use crate::Plan;
use crate::graph::tiles::{COLUMNS, LANES, Lanes, Tiles, gap};
use crate::graph::{Direction, Instance, STAY, directions};
use crate::rules::arrival;

/// A cell: its tile times [`LANES`], plus its lane.
pub(crate) type Vertex = u32;

/// What lies beyond a wall. No tile with an open cell has the number 0.
pub(crate) const WALL: Vertex = 0;

/// Times are held in 16 bits.
pub(crate) const MAX_HORIZON: usize = 60_000;

/// An agent's vertex at each time, up to its arrival. From then on it stays.
pub(crate) type Path = Vec<Vertex>;

#[inline(always)]
pub(crate) fn locate(vertex: Vertex) -> (usize, usize) {
    (vertex as usize / LANES, vertex as usize % LANES)
}

#[inline]
pub(crate) fn at(path: &[Vertex], time: usize) -> Vertex {
    path[time.min(path.len() - 1)]
}

pub(crate) fn sum_of_costs(paths: &[Path]) -> i64 {
    paths.iter().map(|path| path.len() as i64 - 1).sum()
}

pub(crate) struct Space {
    /// Each tile's neighbour in each direction.
    pub sides: Vec<[u32; 4]>,
    /// For each tile and direction, the lanes from which a move leads into the next tile.
    pub exits: Vec<[u32; 4]>,
    /// 1 for each open cell, and `u16::MAX` for each wall.
    pub entry_costs: Vec<Lanes>,
    corners: Vec<Cell>,
    neighbours: Vec<[Vertex; 4]>,
    cells: Vec<Cell>,
    vertices: Grid<Vertex>,
    pub starts: Vec<Vertex>,
    pub goals: Vec<Vertex>,
    /// The latest time at which an agent may arrive.
    pub horizon: usize,
}

impl Space {
    pub fn new(instance: &Instance, horizon: usize) -> Self {
        let (graph, tiles) = (&instance.graph, Tiles::new(&instance.graph));
        let vertex = |node| {
            let (tile, lane) = tiles.locate(node);
            (tile * LANES + lane) as Vertex
        };
        let mut neighbours = vec![[WALL; 4]; tiles.count() * LANES];
        let mut cells = vec![Cell::default(); neighbours.len()];
        let (mut exits, mut entry_costs) = (vec![[0; 4]; tiles.count()], vec![Lanes::BLOCKED; tiles.count()]);
        let mut vertices = Grid::filled(graph.size(), WALL);
        for node in graph.open_nodes() {
            vertices[graph.cell(node)] = vertex(node);
            let (here, (tile, lane)) = (vertex(node) as usize, tiles.locate(node));
            (cells[here], entry_costs[tile].0[lane]) = (graph.cell(node), 1);
            for direction in directions(graph.exits(node)) {
                let side = vertex(graph.step(node, direction));
                neighbours[here][direction] = side;
                exits[tile][direction] |= u32::from(locate(side).0 != tile) << lane;
            }
        }
        let [starts, goals] =
            [&instance.starts, &instance.goals].map(|nodes| nodes.iter().map(|&node| vertex(node)).collect());
        let Tiles { sides, corners, .. } = tiles;
        Self { sides, exits, entry_costs, corners, neighbours, cells, vertices, starts, goals, horizon }
    }

    /// About what the space and the tables with an entry for each vertex take.
    pub fn bytes(instance: &Instance) -> u64 {
        96 * instance.graph.size().area() as u64
    }

    pub fn agent_count(&self) -> usize {
        self.starts.len()
    }

    pub fn tile_count(&self) -> usize {
        self.sides.len()
    }

    /// The length of a table with an entry for each vertex.
    pub fn span(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    pub fn cell(&self, vertex: Vertex) -> Cell {
        self.cells[vertex as usize]
    }

    pub fn vertex(&self, cell: Cell) -> Option<Vertex> {
        self.vertices.get(cell).copied().filter(|&vertex| vertex != WALL)
    }

    /// The fewest steps between `vertex` and any cell of `tile`, walls aside.
    #[inline]
    pub fn gap(&self, tile: usize, vertex: Vertex) -> usize {
        gap(self.corners[tile], self.cell(vertex))
    }

    /// The neighbour in each direction, or [`WALL`].
    #[inline]
    pub fn neighbours(&self, vertex: Vertex) -> [Vertex; 4] {
        self.neighbours[vertex as usize]
    }

    /// The direction of a legal move. The difference of the lanes tells it, within a tile or across two.
    #[inline(always)]
    pub fn direction(from: Vertex, to: Vertex) -> Direction {
        const BY_DIFFERENCE: [u8; LANES] = {
            let width = COLUMNS as usize;
            let mut table = [STAY as u8; LANES];
            table[LANES - width] = 0;
            (table[LANES - 1], table[width - 1]) = (1, 1);
            (table[1], table[LANES + 1 - width]) = (2, 2);
            table[width] = 3;
            table
        };
        usize::from(BY_DIFFERENCE[to.wrapping_sub(from) as usize % LANES])
    }

    pub fn plan(&self, paths: &[Path]) -> Plan {
        let length = paths.iter().map(Vec::len).max().unwrap_or(0);
        let cells = |path: &Path| (0..length).map(|time| self.cell(at(path, time))).collect();
        Plan { paths: paths.iter().map(cells).collect() }
    }

    /// The paths of a legal plan.
    pub fn paths(&self, plan: &Plan) -> Vec<Path> {
        let path =
            |cells: &Vec<Cell>| cells[..=arrival(cells)].iter().map(|&cell| self.vertices[cell]).collect();
        plan.paths.iter().map(path).collect()
    }
}
