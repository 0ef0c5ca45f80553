//! What each move costs at the present prices.

use gridwright_base::simd::{Lanes, Simd};

use super::cut::Move;
use crate::graph::{Direction, STAY};
use crate::routing::space::{Space, Vertex, locate};
use crate::routing::sweep::{Blocks, CostModel};
use crate::routing::timetable::{BLOCK_STEPS, Row, Timetable};

/// The cost of arriving from each direction, and of staying.
impl Row for [Lanes; 5] {
    const EMPTY: Self = [Lanes::ZERO; 5];
}

pub(super) struct Prices(Timetable<[Lanes; 5]>);

impl Prices {
    pub fn new(space: &Space) -> Self {
        Self(Timetable::new(space.tile_count()))
    }

    pub fn bytes(&self) -> u64 {
        self.0.bytes()
    }

    /// Adds `change`, which wraps round if it is a fall, to the cost of reaching `to` from that direction.
    #[inline]
    pub fn change(&mut self, time: usize, to: Vertex, from: Direction, change: u16) {
        let (tile, lane) = locate(to);
        let cost = &mut self.0.row_mut(time, tile)[from].0[lane];
        *cost = cost.wrapping_add(change);
    }

    /// Adds one agent's `charges`, or with the `sign` `u16::MAX` takes them off. A sum that wraps round only lowers
    /// the bound.
    pub fn charge(&mut self, charges: &[(Move, u16)], sign: u16) {
        for &(Move { time, from, to, .. }, price) in charges {
            self.change(time, to, Space::direction(to, from), price.wrapping_mul(sign));
        }
    }

    /// Frees the rows without a price, and returns how many it looked at.
    pub fn compact(&mut self) -> usize {
        self.0.retain(|_, _, row| *row != <[Lanes; 5]>::EMPTY)
    }
}

/// The prices for everybody, and what the cuts charge one agent on top.
pub(super) struct WithCharges<'a>(pub [&'a Prices; 2]);

impl CostModel for WithCharges<'_> {
    #[inline(always)]
    fn blocks<S: Simd>(&self, simd: S, time: usize, tile: usize) -> Blocks {
        let [Prices(common), Prices(own)] = self.0;
        let block = common.block(time, tile);
        if block != 0 {
            let rows = &common.rows(block)[time / Self::PERIOD * Self::PERIOD % BLOCK_STEPS..][..2];
            rows.iter().flatten().for_each(|lanes| simd.prefetch(lanes));
        }
        [block as u32, own.block(time, tile) as u32]
    }

    #[inline(always)]
    fn relaxation<S: Simd>(
        &self,
        simd: S,
        time: usize,
    ) -> impl Fn(usize, Blocks, [S::Vector; 5]) -> S::Vector {
        #[inline(always)]
        move |_, blocks, mut costs| {
            for table in (0..2).filter(|&table| blocks[table] != 0) {
                let row = &self.0[table].0.rows(blocks[table] as usize)[time % BLOCK_STEPS];
                for (cost, lanes) in costs.iter_mut().zip(row) {
                    *cost = simd.add(*cost, simd.load(lanes));
                }
            }
            simd.min(simd.min(simd.min(costs[0], costs[1]), simd.min(costs[2], costs[3])), costs[STAY])
        }
    }

    #[inline(always)]
    fn cost(&self, time: usize, to: Vertex, from: Direction) -> u16 {
        let ((tile, lane), [Prices(common), Prices(own)]) = (locate(to), self.0);
        common.row(time, tile)[from].0[lane].saturating_add(own.row(time, tile)[from].0[lane])
    }

    #[inline(always)]
    fn costs(&self, time: usize, to: Vertex) -> [u16; 5] {
        let ((tile, lane), [Prices(common), Prices(own)]) = (locate(to), self.0);
        let (common, own) = (common.row(time, tile), own.row(time, tile));
        std::array::from_fn(|from| common[from].0[lane].saturating_add(own[from].0[lane]))
    }

    fn last_costly_stay(&self, goal: Vertex, time: usize) -> usize {
        self.0.iter().fold(time, |last, prices| prices.0.last_used(last, goal))
    }
}
