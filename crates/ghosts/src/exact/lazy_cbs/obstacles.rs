//! The cost model of one agent in a conflict-based search: its constraints are walls, and the other agents are best
//! avoided.

use gridwright_base::simd::{Lanes, Simd};

use super::constraint::Constraint;
use crate::graph::{Direction, STAY};
use crate::routing::reservations::{PRESENT, Reservations, oncoming};
use crate::routing::space::{Space, Vertex, WALL};
use crate::routing::sweep::{Blocks, CostModel, OUT_OF_REACH};
use crate::routing::timetable::Timetable;

const EVERY_WAY: u16 = 0b1_1111;

pub(super) struct Obstacles {
    pub reservations: Reservations,
    /// A bit for each way of arriving that is forbidden, and where any is set.
    forbidden: Timetable<Lanes>,
    places: Vec<(usize, Vertex)>,
    /// What meeting another agent costs.
    pub conflict: u16,
}

impl Obstacles {
    pub fn new(space: &Space, reservations: Reservations) -> Self {
        Self { reservations, forbidden: Timetable::new(space.tile_count()), places: Vec::new(), conflict: 0 }
    }

    pub fn bytes(&self) -> u64 {
        self.reservations.bytes() + self.forbidden.bytes()
    }

    /// Enforces `constraint` at those of its times that are among `times`, until [`Self::lift_constraints`].
    pub fn impose(&mut self, constraint: Constraint, times: std::ops::RangeInclusive<usize>) {
        let bits = if constraint.from == WALL {
            EVERY_WAY
        } else {
            1 << Space::direction(constraint.vertex, constraint.from)
        };
        for time in
            (constraint.first as usize).max(*times.start())..=(constraint.last as usize).min(*times.end())
        {
            *self.forbidden.get_mut(time, constraint.vertex) |= bits;
            self.places.push((time, constraint.vertex));
        }
    }

    /// Returns how many places and times were forbidden.
    pub fn lift_constraints(&mut self) -> usize {
        self.places.drain(..).map(|(time, vertex)| *self.forbidden.get_mut(time, vertex) = 0).count()
    }
}

impl CostModel for Obstacles {
    #[inline(always)]
    fn blocks<S: Simd>(&self, _: S, time: usize, tile: usize) -> Blocks {
        [self.reservations.counts.block(time, tile) as u32, self.forbidden.block(time, tile) as u32]
    }

    #[inline(always)]
    fn relaxation<S: Simd>(
        &self,
        simd: S,
        time: usize,
    ) -> impl Fn(usize, Blocks, [S::Vector; 5]) -> S::Vector {
        let (conflict, wall) = (simd.splat(self.conflict), simd.splat(OUT_OF_REACH));
        #[inline(always)]
        move |tile, blocks, before| {
            let counts = self.reservations.counts.load(simd, blocks[0], time);
            let forbidden = self.forbidden.load(simd, blocks[1], time);
            let mut least = simd.add_where(before[STAY], wall, forbidden, 1 << STAY);
            for (direction, &cost) in before[..STAY].iter().enumerate() {
                let cost = simd.add_where(cost, conflict, counts, oncoming(direction));
                least = simd.min(least, simd.add_where(cost, wall, forbidden, 1 << direction));
            }
            let parked = self.reservations.parked_lanes(simd, time, tile);
            simd.add_where(simd.add_where(least, conflict, counts, PRESENT), conflict, parked, 1)
        }
    }

    #[inline(always)]
    fn costs(&self, time: usize, to: Vertex) -> [u16; 5] {
        let (count, forbidden) = (self.reservations.counts.get(time, to), self.forbidden.get(time, to));
        let standing = u16::from(count & PRESENT != 0) + u16::from(self.reservations.is_parked_on(time, to));
        std::array::from_fn(|from: Direction| {
            let conflicts = standing + u16::from(count & oncoming(from) != 0);
            if forbidden >> from & 1 == 1 { OUT_OF_REACH } else { conflicts * self.conflict }
        })
    }

    fn last_costly_stay(&self, goal: Vertex, time: usize) -> usize {
        self.reservations.counts.last_used(time, goal).max(self.forbidden.last_used(time, goal))
    }
}
