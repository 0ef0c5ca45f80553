//! Sets of moves of which all agents together make at most one.

use crate::certificate::Price;
use crate::graph::{Direction, STAY, opposite};
use crate::routing::reservations::Reservations;
use crate::routing::space::{Space, Vertex, at};

/// The moves that end on `vertex` at `time`; or, with a `side`, waiting there and crossing the edge on that side.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Clique {
    pub time: u32,
    pub vertex: Vertex,
    pub side: u8,
}

impl Clique {
    /// Visits the end of each of its moves, and the direction that it comes from.
    #[inline]
    pub fn for_each_move(self, space: &Space, mut visit: impl FnMut(Vertex, Direction)) {
        match usize::from(self.side) {
            STAY => (0..=STAY).for_each(|from| visit(self.vertex, from)),
            side => {
                visit(self.vertex, STAY);
                visit(self.vertex, side);
                visit(space.neighbours(self.vertex)[side], opposite(side));
            }
        }
    }

    pub fn demand(self, space: &Space, reservations: &Reservations) -> u16 {
        let (time, vertex) = (self.time as usize, self.vertex);
        match usize::from(self.side) {
            STAY => reservations.present(time, vertex),
            side => {
                let left: u16 = (0..STAY)
                    .filter(|&way| way != side)
                    .map(|way| reservations.leaving(time, vertex, way))
                    .sum();
                let before = if time == 1 {
                    u16::from(space.starts.contains(&vertex))
                } else {
                    reservations.present(time - 1, vertex)
                };
                before.saturating_sub(left)
                    + reservations.leaving(time, space.neighbours(vertex)[side], opposite(side))
            }
        }
    }

    /// Those that a conflict of `path` on `vertex` at `time` may break.
    pub fn near(path: &[Vertex], time: usize, vertex: Vertex) -> [Self; 3] {
        let [back, onward] = [time - 1, time + 1].map(|time| Space::direction(vertex, at(path, time)));
        [(time, STAY), (time, back), (time + 1, onward)].map(|(time, side)| Self {
            time: time as u32,
            vertex,
            side: side as u8,
        })
    }

    pub fn priced(self, space: &Space, amount: u16) -> Price {
        let across = space.neighbours(self.vertex).get(usize::from(self.side)).map(|&side| space.cell(side));
        Price { time: self.time as u16, cell: space.cell(self.vertex), across, amount }
    }
}
