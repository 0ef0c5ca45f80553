//! The small part of the map that the router works on at a time: a few rows, each of which is one vector.

use std::ops::Range;

use gridwright_base::Cell;

use super::guidance::{BLOCKED, Layout};
use super::params::negotiation::MARGIN;
use crate::lifelong::Pose;

/// The size of a frame.
pub(super) const COLUMNS: usize = 16;
pub(super) const ROWS: usize = 18;

pub(super) type Row = [u16; COLUMNS];

/// A number for each cell of a frame, with a spare row above and below.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Plane(pub [Row; ROWS + 2]);

impl Plane {
    pub const BLOCKED: Self = Self([[BLOCKED; COLUMNS]; ROWS + 2]);

    /// The values one move to `side` of the cells of `row`. Those past the frame's edge are meaningless.
    #[inline(always)]
    pub fn beside(&self, row: usize, side: usize) -> Row {
        row_from(&self.0.as_flattened()[Self::index_beside(row, side)..])
    }

    #[inline(always)]
    pub fn index_beside(row: usize, side: usize) -> usize {
        (row * COLUMNS).wrapping_add([1, COLUMNS, usize::MAX, COLUMNS.wrapping_neg()][side])
    }
}

#[inline(always)]
pub(super) fn row_from(values: &[u16]) -> Row {
    *values.first_chunk().expect("the frame lies within the layout")
}

#[inline(always)]
pub(super) fn each(a: Row, b: Row, operation: impl Fn(u16, u16) -> u16) -> Row {
    let mut result = a;
    for lane in 0..COLUMNS {
        result[lane] = operation(a[lane], b[lane]);
    }
    result
}

#[inline(always)]
pub(super) fn add(a: Row, b: Row) -> Row {
    each(a, b, u16::saturating_add)
}

#[inline(always)]
pub(super) fn min(a: Row, b: Row) -> Row {
    each(a, b, u16::min)
}

/// The cells that a new path may use.
#[derive(Clone)]
pub(super) struct Frame {
    pub rows: Range<usize>,
    pub left: usize,
}

impl Frame {
    pub fn around(path: &[Pose], layout: Layout) -> Self {
        let (mut least, mut most) = (path[0].cell, path[0].cell);
        for Pose { cell, .. } in path {
            least = Cell::new(least.row.min(cell.row), least.column.min(cell.column));
            most = Cell::new(most.row.max(cell.row), most.column.max(cell.column));
        }
        let top = usize::from(least.row).saturating_sub(MARGIN.get());
        let bottom = (usize::from(most.row) + MARGIN.get() + 1).min(layout.rows).min(top + ROWS);
        let (middle, own) =
            (usize::from(least.column + most.column) / 2 + 1, usize::from(path[0].cell.column));
        let left = middle
            .saturating_sub(COLUMNS / 2)
            .clamp((own + 2).saturating_sub(COLUMNS), own.saturating_sub(1));
        Self { rows: top..bottom, left: left.min(layout.stride - COLUMNS) }
    }

    /// The row of a [`Plane`] and the lane that hold `cell`.
    #[inline(always)]
    pub fn place(&self, cell: Cell) -> (usize, usize) {
        (usize::from(cell.row) + 1 - self.rows.start, usize::from(cell.column) - self.left)
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.rows.contains(&cell.row.into()) && (self.left..self.left + COLUMNS).contains(&cell.column.into())
    }

    /// Its rows within `radius` of `cell`.
    #[inline(always)]
    pub fn rows_near(&self, cell: Cell, radius: usize) -> Range<usize> {
        let row = usize::from(cell.row);
        row.saturating_sub(radius).max(self.rows.start)..(row + radius + 1).min(self.rows.end)
    }
}
