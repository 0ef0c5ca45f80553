//! Standing costs that keep traffic apart before any two agents meet.
//!
//! Agents that keep to the flow, and wait where nobody passes, leave room for those routed after them. The
//! flow costs come from the paths and the paths from the flow costs, so lanes form by themselves.

use gridwright_base::simd::{Lanes, Simd};

use crate::graph::{Direction, STAY, opposite};
use crate::params::flow::*;
use crate::routing::congestion::Congestion;
use crate::routing::space::{Space, Vertex, WALL, locate};
use crate::routing::sweep::{Blocks, CostModel};
use crate::routing::timetable::BLOCK_STEPS;

/// What any move costs.
const MOVE: u16 = 2;

/// For each tile, the cost of arriving from the neighbour in each direction, and of staying.
#[derive(Clone)]
pub(super) struct FlowCosts(Vec<[Lanes; 5]>);

impl FlowCosts {
    /// What each move would lose to the traffic of `timeline`, if that were spread evenly over time.
    pub fn of_traffic(space: &Space, timeline: &[Vec<Vertex>]) -> Self {
        let mut arrivals = vec![[0u16; 5]; space.span()];
        for step in timeline.windows(2) {
            for (&from, &to) in step[0].iter().zip(&step[1]) {
                let count = &mut arrivals[to as usize][Space::direction(to, from)];
                *count = count.saturating_add(1);
            }
        }
        let horizon = timeline.len().max(2) as u32 - 1;
        Self::of(space, |vertex, from| {
            let here = arrivals[vertex as usize].map(u32::from);
            let passing: u32 = here[..STAY].iter().sum();
            let (least, load) = match space.neighbours(vertex).get(from) {
                None => (0, WAITING.get() * passing),
                Some(&side) => {
                    let against = u32::from(arrivals[side as usize][opposite(from)]);
                    (MOVE, AGAINST.get() * against + ACROSS.get() * (passing - here[from]))
                }
            };
            least + ((load + horizon / 2) / horizon).min(MOST.get()) as u16
        })
    }

    /// `cost` is asked about each vertex, and each direction in which it has a neighbour or stays.
    pub fn of(space: &Space, mut cost: impl FnMut(Vertex, Direction) -> u16) -> Self {
        let mut costs = vec![[Lanes::ZERO; 5]; space.tile_count()];
        for vertex in 0..space.span() as Vertex {
            let ((tile, lane), sides) = (locate(vertex), space.neighbours(vertex));
            for from in (0..=STAY).filter(|&from| sides.get(from) != Some(&WALL)) {
                costs[tile][from].0[lane] = cost(vertex, from);
            }
        }
        Self(costs)
    }

    pub fn bytes(&self) -> u64 {
        size_of_val(&self.0[..]) as u64
    }
}

/// Congestion with flow costs on top, up to a horizon.
pub(super) struct WithFlow<'a> {
    pub congestion: &'a Congestion,
    pub flow: &'a FlowCosts,
    pub horizon: usize,
}

impl CostModel for WithFlow<'_> {
    /// A band changes slowly.
    const PERIOD: usize = 8;
    const LEAST_MOVE: u16 = MOVE;

    #[inline(always)]
    fn blocks<S: Simd>(&self, simd: S, time: usize, tile: usize) -> Blocks {
        let Congestion { reservations, history, .. } = self.congestion;
        [reservations.counts.fetch(simd, time, tile, 1), history.fetch(simd, time, tile, 1)]
    }

    #[inline(always)]
    fn prefetch<S: Simd>(&self, simd: S, time: usize, blocks: Blocks, next_costs: &Lanes) {
        let Congestion { reservations, history, .. } = self.congestion;
        simd.prefetch(next_costs);
        simd.prefetch(&reservations.counts.rows(blocks[0] as usize)[(time + 1) % BLOCK_STEPS]);
        simd.prefetch(&history.rows(blocks[1] as usize)[(time + 1) % BLOCK_STEPS]);
    }

    #[inline(always)]
    fn relaxation<S: Simd>(
        &self,
        simd: S,
        time: usize,
    ) -> impl Fn(usize, Blocks, [S::Vector; 5]) -> S::Vector {
        let (relax, flow) = (self.congestion.relaxation(simd, time), &self.flow.0[..]);
        #[inline(always)]
        move |tile, blocks, mut before| {
            for (cost, lanes) in before.iter_mut().zip(&flow[tile]) {
                *cost = simd.add(*cost, simd.load(lanes));
            }
            relax(tile, blocks, before)
        }
    }

    #[inline(always)]
    fn costs(&self, time: usize, to: Vertex) -> [u16; 5] {
        let (costs, (tile, lane)) = (self.congestion.costs(time, to), locate(to));
        std::array::from_fn(|from| costs[from].saturating_add(self.flow.0[tile][from].0[lane]))
    }

    fn last_costly_stay(&self, _: Vertex, _: usize) -> usize {
        self.horizon
    }
}
