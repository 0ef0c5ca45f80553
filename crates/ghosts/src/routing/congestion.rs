//! The cost model of negotiated congestion: a path pays for its conflicts, and for the history of conflict where it
//! goes, as wires do in the PathFinder circuit router (McMurchie and Ebeling, 1995).

use gridwright_base::Vectors;
use gridwright_base::simd::{Kernel, Lanes, Simd, WHOLE, scaled};

use super::reservations::{PRESENT, Reservations, oncoming};
use super::space::{Space, Vertex};
use super::sweep::{Blocks, CostModel, OUT_OF_REACH};
use super::timetable::Timetable;
use crate::graph::{Direction, STAY};

/// What a path pays, in the router's units.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rates {
    /// For each conflict.
    pub conflict: u16,
    /// What meeting an agent head on, and crossing a parked one, cost in its place.
    pub head_on: u16,
    pub parked: u16,
    /// The share of a cell's history, of [`WHOLE`], that is due from everybody on it, and for each conflict there.
    pub history: u16,
    pub history_per_conflict: u16,
    /// For each step that is no wait.
    pub movement: u16,
}

impl Rates {
    /// Conflicts are forbidden, and all else is free.
    pub const STRICT: Self = Self::of_conflict(OUT_OF_REACH);

    /// Every kind of conflict costs `cost`, and all else is free.
    pub const fn of_conflict(cost: u16) -> Self {
        Self { conflict: cost, head_on: cost, parked: cost, history: 0, history_per_conflict: 0, movement: 0 }
    }
}

#[derive(Clone)]
pub(crate) struct Congestion {
    pub reservations: Reservations,
    pub history: Timetable<Lanes>,
    pub rates: Rates,
}

impl Congestion {
    pub fn new(space: &Space, reservations: Reservations) -> Self {
        Self { reservations, history: Timetable::new(space.tile_count()), rates: Rates::STRICT }
    }

    pub fn bytes(&self) -> u64 {
        self.reservations.bytes() + self.history.bytes()
    }

    /// Returns by how much the history could be raised.
    pub fn raise_history(&mut self, time: usize, vertex: Vertex, amount: u16) -> u16 {
        let history = self.history.get_mut(time, vertex);
        let amount = amount.min(WHOLE - 1 - *history);
        *history += amount;
        amount
    }

    /// Takes these shares off the history: where nobody stands, and where somebody does. Returns its work.
    pub fn fade(&mut self, shares: [f64; 2]) -> u64 {
        let [vacant, occupied] = shares.map(|share| (share * f64::from(WHOLE)) as u16);
        Vectors::detect().dispatch(Fade { congestion: self, vacant, occupied }) as u64 / 8
    }

    /// What it costs to be on `vertex` at `time`, and what it costs more to get there head on.
    #[inline(always)]
    fn prices(&self, time: usize, vertex: Vertex, count: u16) -> (u32, u32) {
        let (history, rates) = (self.history.get(time, vertex), self.rates);
        let extra = u32::from(scaled(history, rates.history_per_conflict));
        let present = (count & 3) + 4 * u16::from(count & 12 != 0);
        let presence = u32::from(present) * (u32::from(rates.conflict) + extra)
            + u32::from(self.reservations.is_parked_on(time, vertex)) * (u32::from(rates.parked) + extra)
            + u32::from(scaled(history, rates.history));
        (presence, u32::from(rates.head_on) + extra)
    }
}

impl CostModel for Congestion {
    #[inline(always)]
    fn blocks<S: Simd>(&self, simd: S, time: usize, tile: usize) -> Blocks {
        [
            self.reservations.counts.fetch(simd, time, tile, Self::PERIOD),
            self.history.fetch(simd, time, tile, Self::PERIOD),
        ]
    }

    #[inline(always)]
    fn relaxation<S: Simd>(
        &self,
        simd: S,
        time: usize,
    ) -> impl Fn(usize, Blocks, [S::Vector; 5]) -> S::Vector {
        let rates = self.rates;
        #[inline(always)]
        move |tile, blocks, before| {
            let counts = self.reservations.counts.load(simd, blocks[0], time);
            let history = self.history.load(simd, blocks[1], time);
            let extra = simd.scale(history, simd.splat(rates.history_per_conflict));
            let head_on = simd.add(simd.splat(rates.head_on), extra);
            let upright = simd.min(
                simd.add_where(before[0], head_on, counts, oncoming(0)),
                simd.add_where(before[3], head_on, counts, oncoming(3)),
            );
            let sideways = simd.min(
                simd.add_where(before[1], head_on, counts, oncoming(1)),
                simd.add_where(before[2], head_on, counts, oncoming(2)),
            );
            let moved = simd.add(simd.min(upright, sideways), simd.splat(rates.movement));
            let one = simd.add(simd.splat(rates.conflict), extra);
            let (two, crossing) = (simd.add(one, one), simd.add(simd.splat(rates.parked), extra));
            let mut presence = simd.scale(history, simd.splat(rates.history));
            presence =
                simd.add_where(presence, crossing, self.reservations.parked_lanes(simd, time, tile), 1);
            presence = simd.add_where(presence, one, counts, 1);
            presence = simd.add_where(presence, two, counts, 2);
            presence = simd.add_where(presence, simd.add(two, two), counts, 12);
            simd.add(simd.min(moved, before[STAY]), presence)
        }
    }

    #[inline(always)]
    fn costs(&self, time: usize, to: Vertex) -> [u16; 5] {
        let count = self.reservations.counts.get(time, to);
        let (presence, head_on) = self.prices(time, to, count);
        std::array::from_fn(|from: Direction| {
            let movement = u32::from(from != STAY) * u32::from(self.rates.movement);
            (presence + movement + u32::from(count & oncoming(from) != 0) * head_on).min(OUT_OF_REACH.into())
                as u16
        })
    }

    fn last_costly_stay(&self, goal: Vertex, time: usize) -> usize {
        self.reservations.counts.last_used(time, goal).max(self.history.last_used(time, goal))
    }
}

struct Fade<'a> {
    congestion: &'a mut Congestion,
    vacant: u16,
    occupied: u16,
}

impl Kernel for Fade<'_> {
    /// How many rows it looked at.
    type Output = usize;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> usize {
        let Congestion { reservations, history, .. } = self.congestion;
        let (vacant, spared) = (simd.splat(WHOLE - 1 - self.vacant), simd.splat(self.vacant - self.occupied));
        history.retain(
            #[inline(always)]
            |time, tile, row| {
                let (counts, zero) = (simd.load(reservations.counts.row(time, tile)), simd.splat(0));
                let kept = simd.max(
                    simd.add_where(vacant, spared, counts, PRESENT),
                    simd.add_where(vacant, spared, reservations.parked_lanes(simd, time, tile), 1),
                );
                // One less than the share that is kept, since rounding alone would keep small values for ever.
                let history = simd.subtract(simd.scale(simd.load(row), kept), simd.splat(1));
                *row = simd.store(history);
                simd.keep_below(zero, zero, history).1 != 0
            },
        )
    }
}
