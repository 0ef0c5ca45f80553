//! The puzzle with its cells numbered tile by tile, as the vector sweep needs them. A tile is 4 × 8 cells, one
//! vector. Tile 0 stands for every tile without an open cell, and for the outside.

use std::collections::VecDeque;

use gridwright_base::simd::{COLUMNS, LANES, Lanes, ROWS};
use gridwright_base::{Cell, Grid, Size};

use crate::Plan;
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

#[derive(Clone)]
pub(crate) struct Space {
    /// The tile that each tile leads into in each direction, or 0.
    pub sides: Vec<[u32; 4]>,
    /// For each tile and direction, the lanes from which a move leads into the next tile.
    pub exits: Vec<[u32; 4]>,
    /// 1 for each open cell, and `u16::MAX` for each wall.
    pub entry_costs: Vec<Lanes>,
    /// The tile at each place of the coarse grid, and the top left cell of each tile.
    tiles: Grid<u32>,
    corners: Vec<Cell>,
    neighbours: Vec<[Vertex; 4]>,
    pub open_count: usize,
    pub starts: Vec<Vertex>,
    pub goals: Vec<Vertex>,
    /// The latest time at which an agent may arrive.
    pub horizon: usize,
}

impl Space {
    pub fn new(instance: &Instance, horizon: usize) -> Self {
        let (graph, size) = (&instance.graph, instance.graph.size());
        let mut tiles = Grid::filled(Size::new(size.rows.div_ceil(ROWS), size.columns.div_ceil(COLUMNS)), 0);
        let mut corners = vec![Cell::default()];
        for place in graph.open_nodes().map(|node| coarse(graph.cell(node))) {
            if tiles[place] == 0 {
                tiles[place] = corners.len() as u32;
                corners.push(Cell::new(place.row * ROWS, place.column * COLUMNS));
            }
        }
        let vertex = |node| {
            let cell = graph.cell(node);
            tiles[coarse(cell)] * LANES as u32 + u32::from(cell.row % ROWS * COLUMNS + cell.column % COLUMNS)
        };
        let mut neighbours = vec![[WALL; 4]; corners.len() * LANES];
        let (mut sides, mut exits) = (vec![[0; 4]; corners.len()], vec![[0; 4]; corners.len()]);
        let mut entry_costs = vec![Lanes::BLOCKED; corners.len()];
        for node in graph.open_nodes() {
            let (tile, lane) = locate(vertex(node));
            entry_costs[tile].0[lane] = 1;
            for direction in directions(graph.exits(node)) {
                let side = vertex(graph.step(node, direction));
                neighbours[tile * LANES + lane][direction] = side;
                if locate(side).0 != tile {
                    sides[tile][direction] = locate(side).0 as u32;
                    exits[tile][direction] |= 1 << lane;
                }
            }
        }
        let [starts, goals] =
            [&instance.starts, &instance.goals].map(|nodes| nodes.iter().map(|&node| vertex(node)).collect());
        Self {
            sides,
            exits,
            entry_costs,
            tiles,
            corners,
            neighbours,
            open_count: graph.open_count(),
            starts,
            goals,
            horizon,
        }
    }

    /// The same maze with only these agents, numbered anew.
    pub fn with_agents(&self, agents: &[usize]) -> Self {
        let [starts, goals] =
            [&self.starts, &self.goals].map(|ends| agents.iter().map(|&agent| ends[agent]).collect());
        Self { starts, goals, ..self.clone() }
    }

    /// About what the space takes, with a table or two that have an entry for each vertex.
    pub fn bytes(instance: &Instance) -> u64 {
        32 * instance.graph.size().area().min(LANES * instance.graph.open_count()) as u64
    }

    pub fn agent_count(&self) -> usize {
        self.starts.len()
    }

    /// In how many ways the agents can stand, up to `usize::MAX`.
    pub fn arrangements(&self) -> usize {
        (1..=self.open_count).rev().take(self.agent_count()).fold(1, usize::saturating_mul)
    }

    pub fn tile_count(&self) -> usize {
        self.sides.len()
    }

    /// The length of a table with an entry for each vertex.
    pub fn span(&self) -> usize {
        self.neighbours.len()
    }

    #[inline]
    pub fn cell(&self, vertex: Vertex) -> Cell {
        let (tile, lane) = locate(vertex);
        let corner = self.corners[tile];
        Cell::new(corner.row + lane as u16 / COLUMNS, corner.column + lane as u16 % COLUMNS)
    }

    pub fn vertex(&self, cell: Cell) -> Option<Vertex> {
        let tile = *self.tiles.get(coarse(cell))? as usize;
        let lane = usize::from(cell.row % ROWS * COLUMNS + cell.column % COLUMNS);
        (self.entry_costs[tile].0[lane] == 1).then_some((tile * LANES + lane) as Vertex)
    }

    /// The path along `cells`, which must be open, up to its arrival.
    pub fn path(&self, cells: &[Cell]) -> Path {
        cells[..=arrival(cells)].iter().map(|&cell| self.vertex(cell).expect("the cell is open")).collect()
    }

    /// The first and last place, in the coarse grid, of the tiles that come within `radius` of `vertex`.
    #[inline]
    pub fn frame(&self, vertex: Vertex, radius: u16) -> [Cell; 2] {
        let Cell { row, column } = self.cell(vertex);
        let first = Cell::new(row.saturating_sub(radius), column.saturating_sub(radius));
        [first, Cell::new(row + radius, column + radius)].map(coarse)
    }

    pub fn tiles_within(&self, [first, last]: [Cell; 2]) -> impl Iterator<Item = usize> {
        let row = move |row| (first.column..=last.column).map(move |column| Cell::new(row, column));
        let tiles = (first.row..=last.row).flat_map(row).filter_map(|place| self.tiles.get(place));
        tiles.filter(|&&tile| tile != 0).map(|&tile| tile as usize)
    }

    /// The fewest steps between `vertex` and any cell of `tile`, walls aside.
    #[inline]
    pub fn gap(&self, tile: usize, vertex: Vertex) -> usize {
        let (corner, cell) = (self.corners[tile], self.cell(vertex));
        let row = cell.row.clamp(corner.row, corner.row + ROWS - 1);
        let column = cell.column.clamp(corner.column, corner.column + COLUMNS - 1);
        cell.distance(Cell::new(row, column)) as usize
    }

    /// The neighbour in each direction, or [`WALL`].
    #[inline]
    pub fn neighbours(&self, vertex: Vertex) -> [Vertex; 4] {
        self.neighbours[vertex as usize]
    }

    /// The distance of each vertex from `source`, or `u32::MAX`.
    pub fn distances(&self, source: Vertex) -> Vec<u32> {
        let (mut distances, mut queue) = (vec![u32::MAX; self.span()], VecDeque::from([source]));
        distances[source as usize] = 0;
        while let Some(vertex) = queue.pop_front() {
            for side in self.neighbours(vertex) {
                if side != WALL && distances[side as usize] == u32::MAX {
                    distances[side as usize] = distances[vertex as usize] + 1;
                    queue.push_back(side);
                }
            }
        }
        distances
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
        plan.paths.iter().map(|cells| self.path(cells)).collect()
    }
}

/// The place of a cell's tile.
#[inline]
fn coarse(cell: Cell) -> Cell {
    Cell::new(cell.row / ROWS, cell.column / COLUMNS)
}
