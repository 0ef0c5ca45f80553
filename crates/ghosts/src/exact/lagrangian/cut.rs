//! Sets of moves of two agents, of which a legal plan makes only so many. They are after Lam and others (Computers &
//! Operations Research, 2022), and [`certificate::Shape`] says why each holds.

use gridwright_base::Cell;

use crate::certificate::{self, Shape};
use crate::exact::rectangle::Rectangle;
use crate::routing::space::{Path, Space, Vertex, WALL, at};

/// As a [`certificate::Cut`], without its price.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Cut {
    shape: Shape,
    agents: [u16; 2],
    time: u32,
    cells: [Cell; 2],
}

/// An agent's step that ends at `time`.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub agent: usize,
    pub time: usize,
    pub from: Vertex,
    pub to: Vertex,
}

impl Move {
    pub fn is_made(self, paths: &[Path]) -> bool {
        let path = &paths[self.agent];
        at(path, self.time) == self.to && at(path, self.time - 1) == self.from
    }
}

impl Cut {
    /// Visits the cuts that a conflict of `agent` with `other` at `time` may break.
    pub fn for_each_near(
        space: &Space,
        paths: &[Path],
        [agent, other]: [usize; 2],
        time: usize,
        mut visit: impl FnMut(Self),
    ) {
        let agents = [agent as u16, other as u16];
        let step = |time: usize| [time - 1, time].map(|time| space.cell(at(&paths[agent], time)));
        for time in [time, time + 1] {
            visit(Self { shape: Shape::Step, agents, time: time as u32, cells: step(time) });
        }
        if agent > other {
            return;
        }
        for (first, time) in [(time - 1, time), (time, time), (time, time + 1)] {
            let cells = step(time);
            if first > 0 && cells[0] != cells[1] {
                visit(Self { shape: Shape::Corridor, agents, time: first as u32, cells });
            }
        }
        let rectangle = Rectangle::round(space, [&paths[agent], &paths[other]], time);
        if let Some(it) = rectangle.filter(|it| (0..2).all(|axis| it.low[axis] < it.high[axis])) {
            let ((near, time), (far, _)) = (it.place(it.low), it.place(it.high));
            let agents = [agents[it.crosswise], agents[1 - it.crosswise]];
            visit(Self { shape: Shape::Rectangle, agents, time: time as u32, cells: [near, far] });
        }
    }

    pub fn capacity(self) -> u16 {
        self.shape.capacity()
    }

    pub fn priced(self, amount: u16) -> certificate::Cut {
        let Self { shape, agents, time, cells } = self;
        certificate::Cut { shape, agents, time: time as u16, cells, amount }
    }

    pub fn for_each_move(self, space: &Space, mut visit: impl FnMut(Move)) {
        let (time, vertex) = (self.time as usize, |cell| space.vertex(cell).unwrap_or(WALL));
        let mut visit = |side: usize, time, from, to| {
            if from != WALL && to != WALL {
                visit(Move { agent: self.agents[side].into(), time, from, to });
            }
        };
        let [from, to] = self.cells.map(vertex);
        match self.shape {
            Shape::Step => {
                visit(0, time, from, to);
                let around = |centre: Vertex| space.neighbours(centre).into_iter().chain([centre]);
                around(from).for_each(|next| visit(1, time, from, next));
                around(to).filter(|&last| last != from).for_each(|last| visit(1, time, last, to));
                if from != to {
                    visit(1, time, to, from);
                }
            }
            Shape::Corridor => {
                for time in [time, time + 1] {
                    visit(0, time, from, to);
                    visit(1, time, to, from);
                }
            }
            Shape::Rectangle => {
                let [near, far] = self.cells.map(|cell| [cell.row, cell.column]);
                let lengths = [0, 1].map(|axis| near[axis].abs_diff(far[axis]));
                for axis in 0..2 {
                    let cell = |along: u16, across: u16| {
                        let [row, column] = [0, 1].map(|own| {
                            let offset = if own == axis { along } else { across };
                            if near[own] < far[own] { near[own] + offset } else { near[own] - offset }
                        });
                        vertex(Cell::new(row, column))
                    };
                    for along in [1, lengths[axis]] {
                        for across in 0..=lengths[1 - axis] {
                            visit(
                                axis,
                                time + usize::from(along + across),
                                cell(along - 1, across),
                                cell(along, across),
                            );
                        }
                    }
                }
            }
        }
    }
}
