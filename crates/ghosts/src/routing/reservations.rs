//! Where the agents are, and the history cost of each place and time.

use super::simd::{Kernel, Simd, WHOLE, scaled};
use super::space::{Path, Space, Vertex, locate};
use super::sweep::{OUT_OF_REACH, PERIOD, Terrain};
use super::timetable::{BLOCK_STEPS, Row, Timetable};
use crate::graph::tiles::Lanes;
use crate::graph::{Direction, STAY};

/// A step of delay in the units of a cost, and in the finer ones of the history.
pub(crate) const STEP: u16 = 64;
pub(crate) const HISTORY_STEP: u16 = 512;

/// A count holds the agents on a cell in its low bits, then in three bits for each direction those who have just
/// left it that way. A field that overflows only misprices a cell: at the first time with a conflict, at most five
/// agents meet, so a plan in which none shows is legal.
const PRESENT: u16 = 0b1111;

const LEAVING: [u16; 5] = [1 << 4, 1 << 7, 1 << 10, 1 << 13, 0];

/// The field of those whom an agent that comes from `direction` meets head on.
#[inline(always)]
const fn oncoming(direction: Direction) -> u16 {
    7 * LEAVING[direction]
}

#[derive(Clone, Copy)]
#[repr(align(128))]
struct Record {
    history: Lanes,
    counts: Lanes,
}

impl Row for Record {
    const EMPTY: Self = Self { history: Lanes::ZERO, counts: Lanes::ZERO };
}

/// What a path pays, in the router's units.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rates {
    /// For each conflict.
    pub conflict: u16,
    /// What crossing a parked agent costs in its place.
    pub parked: u16,
    /// The share of a cell's history, of [`WHOLE`], that is due from everybody on it, and for each conflict there.
    pub history: u16,
    pub history_per_conflict: u16,
    /// For each step that is no wait.
    pub movement: u16,
}

impl Rates {
    /// Conflicts are forbidden, and all else is free.
    pub const STRICT: Self = Self {
        conflict: OUT_OF_REACH,
        parked: OUT_OF_REACH,
        history: 0,
        history_per_conflict: 0,
        movement: 0,
    };
}

#[derive(Clone)]
pub(crate) struct Traffic {
    records: Timetable<Record>,
    /// For each cell, the time after which its owner is parked on it. The counts hold agents only until then, so
    /// the records grow with the sum of costs, not with agents times makespan.
    parked: Vec<Lanes>,
    /// What each conflict on a goal costs more. Those who cross a parked agent would evade a history with times.
    goal_history: Vec<Lanes>,
    pub rates: Rates,
}

impl Traffic {
    pub fn of(space: &Space, paths: &[Path]) -> Self {
        let tiles = space.tile_count();
        let mut traffic = Self {
            records: Timetable::new(tiles),
            parked: vec![Lanes::BLOCKED; tiles],
            goal_history: vec![Lanes::ZERO; tiles],
            rates: Rates::STRICT,
        };
        paths.iter().for_each(|path| traffic.enter(path));
        traffic
    }

    pub fn bytes(&self) -> u64 {
        self.records.bytes()
    }

    pub fn enter(&mut self, path: &[Vertex]) {
        self.count(path, 1, (path.len() - 1) as u16);
    }

    pub fn withdraw(&mut self, path: &[Vertex]) {
        self.count(path, u16::MAX, u16::MAX);
    }

    #[inline]
    fn count(&mut self, path: &[Vertex], sign: u16, parked_after: u16) {
        for (time, step) in (1..).zip(path.windows(2)) {
            let mut add = |vertex: Vertex, amount: u16| {
                let (tile, lane) = locate(vertex);
                let count = &mut self.records.row_mut(time, tile).counts.0[lane];
                *count = count.wrapping_add(amount.wrapping_mul(sign));
            };
            add(step[1], 1);
            add(step[0], LEAVING[Space::direction(step[0], step[1])]);
        }
        let (tile, lane) = locate(path[path.len() - 1]);
        self.parked[tile].0[lane] = parked_after;
    }

    /// Visits the time and place of each conflict of `path`, which is entered.
    #[inline]
    pub fn for_each_conflict(&self, path: &[Vertex], mut visit: impl FnMut(usize, Vertex)) {
        for (time, step) in (1..).zip(path.windows(2)) {
            let (tile, lane) = locate(step[1]);
            let (count, back) =
                (self.records.row(time, tile).counts.0[lane], Space::direction(step[1], step[0]));
            if count & (PRESENT | oncoming(back)) != 1 || time > self.parked[tile].0[lane].into() {
                visit(time, step[1]);
            }
        }
        let goal = path[path.len() - 1];
        let (tile, lane) = locate(goal);
        self.records.for_each_after(path.len() - 1, tile, |time, record| {
            if record.counts.0[lane] & PRESENT != 0 {
                visit(time, goal);
            }
        });
    }

    /// How many agents are on `vertex` at `time`, from 1.
    pub fn present(&self, time: usize, vertex: Vertex) -> u16 {
        let (tile, lane) = locate(vertex);
        (self.records.row(time, tile).counts.0[lane] & PRESENT)
            + u16::from(time > self.parked[tile].0[lane].into())
    }

    /// How many leave `vertex` in `direction` in the step that ends at `time`.
    pub fn leaving(&self, time: usize, vertex: Vertex, direction: Direction) -> u16 {
        let (tile, lane) = locate(vertex);
        (self.records.row(time, tile).counts.0[lane] & oncoming(direction))
            >> LEAVING[direction].trailing_zeros()
    }

    /// Does nothing unless the owner of `vertex` is parked on it at `time`.
    pub fn raise_goal_history(&mut self, time: usize, vertex: Vertex, amount: u16) {
        let (tile, lane) = locate(vertex);
        if time > self.parked[tile].0[lane].into() {
            let history = &mut self.goal_history[tile].0[lane];
            *history = history.saturating_add(amount).min(WHOLE - 1);
        }
    }

    pub fn raise_history(&mut self, time: usize, vertex: Vertex, amount: u16) {
        let (tile, lane) = locate(vertex);
        let history = &mut self.records.row_mut(time, tile).history.0[lane];
        *history = history.saturating_add(amount).min(WHOLE - 1);
    }

    #[inline(always)]
    fn price(&self, record: &Record, tile: usize, lane: usize, is_parked_on: bool, from: Direction) -> u16 {
        let share = |rate: u16| u32::from(scaled(record.history.0[lane], rate));
        let count = record.counts.0[lane];
        let present = (count & 3) + 4 * u16::from(count & 12 != 0);
        let is_head_on = count & oncoming(from) != 0;
        let (rates, extra) =
            (self.rates, share(self.rates.history_per_conflict) + u32::from(self.goal_history[tile].0[lane]));
        let cost = u32::from(present + u16::from(is_head_on)) * (u32::from(rates.conflict) + extra)
            + u32::from(is_parked_on) * (u32::from(rates.parked) + extra)
            + u32::from(from != STAY) * u32::from(rates.movement)
            + share(rates.history);
        cost.min(OUT_OF_REACH.into()) as u16
    }
}

impl Terrain for Traffic {
    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, time: usize, tile: usize) -> u32 {
        let block = self.records.block(time, tile);
        for record in &self.records.blocks()[block][time / PERIOD * PERIOD % BLOCK_STEPS..][..PERIOD] {
            simd.prefetch(&record.history);
            simd.prefetch(&record.counts);
        }
        block as u32
    }

    #[inline(always)]
    fn relaxation<S: Simd>(&self, simd: S, time: usize) -> impl Fn(usize, u32, [S::Vector; 5]) -> S::Vector {
        let goal_history = &self.goal_history[..];
        let (blocks, parked, rates) = (self.records.blocks(), &self.parked[..], self.rates);
        #[inline(always)]
        move |tile, block, before| {
            let record = &blocks[block as usize][time % BLOCK_STEPS];
            let (history, counts) = (simd.load(&record.history), simd.load(&record.counts));
            let extra = simd.add(
                simd.scale(history, simd.splat(rates.history_per_conflict)),
                simd.load(&goal_history[tile]),
            );
            let one = simd.add(simd.splat(rates.conflict), extra);
            let trespass = simd.add(simd.splat(rates.parked), extra);
            let upright = simd.min(
                simd.add_where(before[0], one, counts, oncoming(0)),
                simd.add_where(before[3], one, counts, oncoming(3)),
            );
            let sideways = simd.min(
                simd.add_where(before[1], one, counts, oncoming(1)),
                simd.add_where(before[2], one, counts, oncoming(2)),
            );
            let moved = simd.add(simd.min(upright, sideways), simd.splat(rates.movement));
            let two = simd.add(one, one);
            let parked_for = simd.subtract(simd.splat(time as u16), simd.load(&parked[tile]));
            let mut presence = simd.scale(history, simd.splat(rates.history));
            presence = simd.add_where(presence, trespass, parked_for, u16::MAX);
            presence = simd.add_where(presence, one, counts, 1);
            presence = simd.add_where(presence, two, counts, 2);
            presence = simd.add_where(presence, simd.add(two, two), counts, 12);
            simd.add(simd.min(moved, before[STAY]), presence)
        }
    }

    #[inline(always)]
    fn costs(&self, time: usize, to: Vertex) -> [u16; 5] {
        let (tile, lane) = locate(to);
        let (record, is_parked_on) = (self.records.row(time, tile), time > self.parked[tile].0[lane].into());
        std::array::from_fn(|from| self.price(record, tile, lane, is_parked_on, from))
    }

    #[inline(always)]
    fn cost(&self, time: usize, to: Vertex, from: Direction) -> u16 {
        let (tile, lane) = locate(to);
        self.price(self.records.row(time, tile), tile, lane, time > self.parked[tile].0[lane].into(), from)
    }

    fn for_each_stay(&self, goal: Vertex, time: usize, mut visit: impl FnMut(usize, u16)) {
        let (tile, lane) = locate(goal);
        self.records.for_each_after(time, tile, |time, record| {
            visit(time, self.price(record, tile, lane, false, STAY))
        });
    }
}

/// Lets the history fade, and returns how many rows it looked at.
pub(crate) struct Fade<'a> {
    pub traffic: &'a mut Traffic,
    /// The share that is lost, of [`WHOLE`], where nobody stands, where somebody does, and on a goal.
    pub vacant: u16,
    pub occupied: u16,
    pub goal: u16,
}

impl Kernel for Fade<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> usize {
        let Traffic { records, parked, goal_history, .. } = self.traffic;
        for lanes in goal_history {
            *lanes = simd.store(faded(simd, simd.load(lanes), simd.splat(WHOLE - 1 - self.goal)));
        }
        let (vacant, spared) = (simd.splat(WHOLE - 1 - self.vacant), simd.splat(self.vacant - self.occupied));
        records.retain(
            #[inline(always)]
            |time, tile, record| {
                let (counts, zero) = (simd.load(&record.counts), simd.splat(0));
                let parked_for = simd.subtract(simd.splat(time as u16), simd.load(&parked[tile]));
                let kept = simd.max(
                    simd.add_where(vacant, spared, counts, PRESENT),
                    simd.add_where(vacant, spared, parked_for, u16::MAX),
                );
                let history = faded(simd, simd.load(&record.history), kept);
                record.history = simd.store(history);
                simd.keep_below(zero, zero, simd.max(history, counts)).1 != 0
            },
        )
    }
}

/// One less than the share that is kept, since rounding alone would keep small values for ever.
#[inline(always)]
fn faded<S: Simd>(simd: S, history: S::Vector, kept: S::Vector) -> S::Vector {
    simd.subtract(simd.scale(history, kept), simd.splat(1))
}
