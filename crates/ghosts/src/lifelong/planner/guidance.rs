//! The guidance graph: what each move is reckoned to cost, so that robots keep to lanes and avoid crowded places.

use gridwright_base::{Cell, Size};

use super::frame::COLUMNS;
use crate::lifelong::{Action, Floor, Heading, Moves, Pose};

/// What a step costs on average.
pub(super) const STEP: u16 = 32;

/// The most that a legal move may cost.
pub(super) const DEAREST: u16 = 1023;

/// The cost of a move that is forbidden, and of a way that does not exist.
pub(super) const BLOCKED: u16 = u16::MAX;

/// Where cells lie in the planner's arrays: row by row, in rows that are at least as long as the router's.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub rows: usize,
    pub stride: usize,
}

impl Layout {
    pub fn of(size: Size) -> Self {
        Self { rows: size.rows.into(), stride: COLUMNS.max(size.columns.into()) }
    }

    pub fn area(self) -> usize {
        self.rows * self.stride
    }

    #[inline]
    pub fn index(self, cell: Cell) -> usize {
        usize::from(cell.row) * self.stride + usize::from(cell.column)
    }

    /// What a move each way adds to an index, wrapping.
    #[inline]
    pub fn offsets(self) -> [usize; 4] {
        [1, self.stride, usize::MAX, self.stride.wrapping_neg()]
    }
}

pub(super) struct Guidance {
    pub layout: Layout,
    pub moves: Moves,
    /// For each heading, the cost of leaving each cell that way.
    pub leave: [Vec<u16>; 4],
    /// The same costs by the cell that is entered, as a search from a goal needs them.
    pub enter: Vec<[u16; 4]>,
    /// The cost of waiting or turning on each cell.
    pub stand: Vec<u16>,
}

impl Guidance {
    /// Every legal move costs a step.
    pub fn uniform(floor: &Floor, moves: Moves) -> Self {
        let layout = Layout::of(floor.maze().size());
        let mut guidance = Self {
            layout,
            moves,
            leave: std::array::from_fn(|_| vec![BLOCKED; layout.area()]),
            enter: vec![[BLOCKED; 4]; layout.area()],
            stand: vec![STEP; layout.area()],
        };
        for cell in floor.maze().open_cells() {
            for heading in Heading::ALL.into_iter().filter(|&heading| floor.allows(cell, heading)) {
                guidance.set(layout.index(cell), heading as usize, STEP);
            }
        }
        guidance
    }

    /// Sets the cost of leaving the cell at `index` for its neighbour on side number `side`.
    #[inline]
    pub fn set(&mut self, index: usize, side: usize, cost: u16) {
        self.leave[side][index] = cost;
        self.enter[index.wrapping_add(self.layout.offsets()[side])][side] = cost;
    }

    /// Sets the costs of entering `cell` by each heading, and returns what they were.
    pub fn replace_entries(&mut self, cell: Cell, costs: [u16; 4]) -> [u16; 4] {
        let index = self.layout.index(cell);
        let before = self.enter[index];
        for side in (0..4).filter(|&side| costs[side] != before[side]) {
            self.set(index.wrapping_sub(self.layout.offsets()[side]), side, costs[side]);
        }
        before
    }

    /// How many headings a robot's cost to go depends on.
    #[inline]
    pub fn headings(&self) -> usize {
        match self.moves {
            Moves::Turning => 4,
            Moves::Plain => 1,
        }
    }

    #[inline]
    pub fn cost(&self, pose: Pose, action: Action) -> u16 {
        let index = self.layout.index(pose.cell);
        match action {
            Action::Forward => self.leave[pose.heading as usize][index],
            Action::Go(heading) => self.leave[heading as usize][index],
            Action::Wait | Action::Clockwise | Action::Anticlockwise => self.stand[index],
        }
    }
}
