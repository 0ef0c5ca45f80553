//! Cells and rectangular grids.

use std::ops::{Index, IndexMut};

/// A place on a grid, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub row: u16,
    pub column: u16,
}

impl Cell {
    #[inline]
    pub const fn new(row: u16, column: u16) -> Self {
        Self { row, column }
    }

    /// The cell so many rows down and columns to the right. Past the top or left edge it is one that no grid has.
    #[inline]
    pub fn shifted(self, [down, right]: [i16; 2]) -> Self {
        Self::new(self.row.wrapping_add_signed(down), self.column.wrapping_add_signed(right))
    }

    /// The number of side steps to `other` on an open grid.
    #[inline]
    pub fn distance(self, other: Self) -> u32 {
        u32::from(self.row.abs_diff(other.row)) + u32::from(self.column.abs_diff(other.column))
    }
}

/// As `[row, column]`.
#[cfg(feature = "serde")]
impl serde::Serialize for Cell {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.row, self.column].serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Cell {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <[u16; 2]>::deserialize(deserializer).map(|[row, column]| Self::new(row, column))
    }
}

/// The extent of a grid. Its cells are indexed row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    pub rows: u16,
    pub columns: u16,
}

impl Size {
    #[inline]
    pub const fn new(rows: u16, columns: u16) -> Self {
        Self { rows, columns }
    }

    #[inline]
    pub fn area(self) -> usize {
        usize::from(self.rows) * usize::from(self.columns)
    }

    #[inline]
    pub fn contains(self, cell: Cell) -> bool {
        cell.row < self.rows && cell.column < self.columns
    }

    #[inline]
    pub fn index(self, cell: Cell) -> usize {
        debug_assert!(self.contains(cell));
        usize::from(cell.row) * usize::from(self.columns) + usize::from(cell.column)
    }

    #[inline]
    pub fn cell(self, index: usize) -> Cell {
        let columns = usize::from(self.columns);
        Cell::new((index / columns) as u16, (index % columns) as u16)
    }

    #[inline]
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.rows).flat_map(move |row| (0..self.columns).map(move |column| Cell::new(row, column)))
    }

    /// The side neighbours of `cell` that lie on the grid.
    #[inline]
    pub fn neighbours(self, Cell { row, column }: Cell) -> impl Iterator<Item = Cell> + Clone {
        let sides = [
            Cell::new(row.wrapping_sub(1), column),
            Cell::new(row, column.wrapping_sub(1)),
            Cell::new(row, column.wrapping_add(1)),
            Cell::new(row.wrapping_add(1), column),
        ];
        sides.into_iter().filter(move |&side| self.contains(side))
    }
}

/// One value for each cell of a rectangle.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid<T> {
    size: Size,
    values: Vec<T>,
}

impl<T> Grid<T> {
    /// A grid of `values`, row by row. Panics unless they fill `size` exactly.
    pub fn new(size: Size, values: Vec<T>) -> Self {
        assert_eq!(values.len(), size.area(), "one value a cell");
        Self { size, values }
    }

    pub fn filled(size: Size, value: T) -> Self
    where
        T: Clone,
    {
        Self::new(size, vec![value; size.area()])
    }

    pub fn from_fn(size: Size, value: impl FnMut(Cell) -> T) -> Self {
        Self::new(size, size.cells().map(value).collect())
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// The value at `cell`, or `None` off the grid.
    pub fn get(&self, cell: Cell) -> Option<&T> {
        self.size.contains(cell).then(|| &self[cell])
    }

    /// All values, row by row.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub fn rows(&self) -> impl Iterator<Item = &[T]> {
        self.values.chunks(usize::from(self.size.columns).max(1))
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        &self.values[self.size.index(cell)]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.values[self.size.index(cell)]
    }
}
