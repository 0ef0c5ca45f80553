//! The maze cut into tiles of 4 × 8 cells: one vector of 32 lanes each. Tiles of solid wall are left out.

use gridwright_base::Cell;

use super::{Graph, Node};

pub(crate) const ROWS: u16 = 4;
pub(crate) const COLUMNS: u16 = 8;
pub(crate) const LANES: usize = (ROWS * COLUMNS) as usize;

/// A number for each cell of a tile, row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Lanes(pub [u16; LANES]);

impl Lanes {
    pub const ZERO: Self = Self([0; LANES]);
    pub const BLOCKED: Self = Self([u16::MAX; LANES]);
}

/// Tile 0 stands for every tile without an open cell, and for the outside.
pub(crate) struct Tiles<'a> {
    pub graph: &'a Graph,
    /// The tile at each place of the coarse grid, which has a border.
    numbers: Vec<u32>,
    pitch: usize,
    /// Each tile's top left cell.
    pub corners: Vec<Cell>,
    /// Each tile's neighbour in each direction.
    pub sides: Vec<[u32; 4]>,
}

impl<'a> Tiles<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let pitch = usize::from(graph.size().columns.div_ceil(COLUMNS)) + 2;
        let numbers = vec![0; pitch * (usize::from(graph.size().rows.div_ceil(ROWS)) + 2)];
        let mut tiles = Self { graph, numbers, pitch, corners: vec![Cell::default()], sides: vec![[0; 4]] };
        for cell in graph.open_nodes().map(|node| graph.cell(node)) {
            let place = tiles.place(cell);
            if tiles.numbers[place] == 0 {
                tiles.numbers[place] = tiles.corners.len() as u32;
                tiles.corners.push(Cell::new(cell.row / ROWS * ROWS, cell.column / COLUMNS * COLUMNS));
            }
        }
        for tile in 1..tiles.count() {
            let place = tiles.place(tiles.corners[tile]);
            tiles
                .sides
                .push([place - pitch, place - 1, place + 1, place + pitch].map(|side| tiles.numbers[side]));
        }
        tiles
    }

    pub fn count(&self) -> usize {
        self.corners.len()
    }

    #[inline]
    fn place(&self, cell: Cell) -> usize {
        usize::from(cell.row / ROWS + 1) * self.pitch + usize::from(cell.column / COLUMNS + 1)
    }

    /// The tile and the lane of `node`.
    #[inline]
    pub fn locate(&self, node: Node) -> (usize, usize) {
        let cell = self.graph.cell(node);
        (
            self.numbers[self.place(cell)] as usize,
            usize::from(cell.row % ROWS * COLUMNS + cell.column % COLUMNS),
        )
    }

    /// The first and last rows, then columns, of the tiles that come within `radius` of `node`.
    #[inline]
    pub fn frame(&self, node: Node, radius: u16) -> [u16; 4] {
        let (Cell { row, column }, size) = (self.graph.cell(node), self.graph.size());
        [
            row.saturating_sub(radius) / ROWS,
            (row + radius).min(size.rows - 1) / ROWS,
            column.saturating_sub(radius) / COLUMNS,
            (column + radius).min(size.columns - 1) / COLUMNS,
        ]
    }

    pub fn within(&self, [top, bottom, left, right]: [u16; 4]) -> impl Iterator<Item = usize> {
        let row = move |row: u16| {
            let start = usize::from(row + 1) * self.pitch + 1;
            &self.numbers[start + usize::from(left)..=start + usize::from(right)]
        };
        (top..=bottom).flat_map(row).filter(|&&tile| tile != 0).map(|&tile| tile as usize)
    }

    /// The fewest steps between `node` and any cell of `tile`, walls aside.
    #[inline]
    pub fn gap(&self, tile: usize, node: Node) -> usize {
        gap(self.corners[tile], self.graph.cell(node))
    }
}

/// The fewest steps between `cell` and the tile whose top left cell is `corner`, walls aside.
#[inline]
pub(crate) fn gap(corner: Cell, cell: Cell) -> usize {
    let row = cell.row.clamp(corner.row, corner.row + ROWS - 1);
    let column = cell.column.clamp(corner.column, corner.column + COLUMNS - 1);
    cell.distance(Cell::new(row, column)) as usize
}
