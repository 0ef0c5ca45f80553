//! Taking a move back, in every way that the rules allow.
//!
//! No board here has three of a level connected, below level 9. So a building can always be lifted off, and a
//! merge is undone by laying an *arm* of two buildings beside its cell, clear of all others of their level.

use std::ops::Range;

use gridwright_base::Vectors;
use hashbrown::HashMap;

use super::placement::PlacementCost;
use super::scale::HOPELESS;
use super::target::Quota;
use super::timing::{Timing, TimingCost};
use crate::Action;
use crate::board::Bits;
use crate::board::hash::mix;
use crate::search::kit::Link;
use crate::search::kit::{Candidate, TopK};

/// Each bucket gets a random cost of this many bits, so that retries break ties between layouts differently.
const NOISE_BITS: u32 = 13;

#[derive(Clone, Copy)]
pub(super) struct BitState<B> {
    /// The empty cells, then the buildings of each level.
    pub cells: [B; 10],
    /// Where its counts stand among the entries of its layer.
    pub entry: u32,
    pub link: Link,
    /// The move, and the index of its cell, that leads from here to `link`.
    pub pending: Option<(Action, u32)>,
}

/// All of a state but its places. Many states of a layer share one.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub buildings: [u32; 10],
    pub quota: Quota,
    /// Buildings of the last board that have yet to be laid.
    pub unlaid: [u32; 10],
}

impl Entry {
    /// How many more times `level` will be laid.
    #[inline(always)]
    fn chances(&self, level: usize) -> u32 {
        self.quota.merges[level] + self.unlaid[level]
    }
}

#[derive(Clone)]
pub(super) struct BitLayer<B> {
    pub states: Vec<BitState<B>>,
    pub entries: Vec<Entry>,
}

impl<B> BitLayer<B> {
    pub fn empty() -> Self {
        Self { states: Vec::new(), entries: Vec::new() }
    }
}

/// A move without its cell: the level built, and the level that it becomes.
#[derive(Clone, Copy)]
struct Unmove {
    action: Action,
    level: usize,
    top: usize,
}

pub(super) struct Unplayer<B> {
    vectors: Vectors,
    pub placement: PlacementCost<B>,
    timing: Timing,
    /// Varies the choice between layouts from one attempt to the next.
    pub salt: u64,
    /// Buildings from this level up decide a board's bucket. At 10, its counts do.
    pub bucket_level: usize,
    /// How many tiles the boards being made have behind them.
    placed: usize,
    pub top: TopK<u32>,
    offered: BitLayer<B>,
    timing_costs: Vec<TimingCost>,
    entry_by_hash: HashMap<u64, u32>,
    /// The board being worked on.
    state: BitState<B>,
    /// Its buildings that stay to the start, and so are in the way of higher ones too.
    settled: B,
    /// In about half nodes.
    work: u64,
}

impl<B: Bits> Unplayer<B> {
    pub fn new(placement: PlacementCost<B>, timing: Timing, state: BitState<B>) -> Self {
        let (top, timing_costs, entry_by_hash) = Default::default();
        let offered = BitLayer::empty();
        Self {
            vectors: Vectors::detect().min(Vectors::Avx2),
            placement,
            timing,
            salt: 0,
            bucket_level: 5,
            placed: 0,
            top,
            offered,
            timing_costs,
            entry_by_hash,
            state,
            settled: B::NONE,
            work: 0,
        }
    }

    /// The nodes of work done since the last call.
    pub fn take_nodes(&mut self) -> u64 {
        1 + std::mem::take(&mut self.work) / 2
    }

    /// Starts a layer of at most `width` boards, each with `placed` tiles behind it.
    pub fn begin(&mut self, width: usize, placed: usize) {
        self.placed = placed;
        self.top.reset(width, HOPELESS);
        self.offered.states.clear();
        self.offered.entries.clear();
        self.timing_costs.clear();
        self.entry_by_hash.clear();
    }

    /// Adds the best boards offered to `layer`.
    pub fn choose(&mut self, layer: &mut BitLayer<B>) {
        self.work += 2 * self.offered.states.len() as u64;
        let shift = layer.entries.len() as u32;
        let chosen = self.top.choose([]).iter().map(|candidate| self.offered.states[candidate.tag as usize]);
        layer.states.extend(chosen.map(|state| BitState { entry: state.entry + shift, ..state }));
        layer.entries.extend(&self.offered.entries);
    }

    /// Offers `after` with one more building of the last board, wherever it would not have merged.
    pub fn lay(&mut self, after: &BitState<B>, mut entry: Entry, level: usize) {
        entry.unlaid[level] -= 1;
        let cells = match level {
            9 if after.cells[9].count() > 3 => {
                self.placement.layout.beside(after.cells[9] | !self.placement.floor)
            }
            _ => self.placement.floor,
        };
        let layout = self.placement.layout;
        let merging = layout.merging(after.cells[level]) | layout.beside(self.placement.abandoned[level]);
        let quiet = if level == 9 { after.cells[0] } else { after.cells[0] & !merging };
        let cost = self.enter(after, entry, B::NONE);
        let (cost, open) = self.cost_from(cost, self.placement.floor, level + 1..10);
        for cell in (cells & quiet).each() {
            self.toggle(level, cell);
            self.finish(cost, open, level + 1);
            self.toggle(level, cell);
        }
    }

    /// Offers every board on which a tile of `level` leads to `after`.
    pub fn undo_put(&mut self, after: &BitState<B>, entry: &Entry, level: usize) {
        let links = (level..9).take(4).take_while(|&merged| entry.quota.by_tiles(merged) > 0).count();
        for top in (level..=level + links).filter(|&top| entry.buildings[top] > 0) {
            self.undo(after, *entry, Unmove { action: Action::Put, level, top });
        }
    }

    /// Offers every board on which a star leads to `after`.
    pub fn undo_star(&mut self, after: &BitState<B>, entry: &Entry) {
        for level in (1..9).filter(|&level| entry.quota.stars[level] > 0) {
            if entry.buildings[level + 1] > 0 && entry.quota.merges[level] > 0 {
                self.undo(after, *entry, Unmove { action: Action::Star, level, top: level + 1 });
            }
            if level == 1 && entry.buildings[1] > 0 {
                self.undo(after, *entry, Unmove { action: Action::Star, level, top: level });
            }
        }
    }

    fn undo(&mut self, after: &BitState<B>, mut entry: Entry, step: Unmove) {
        let mut played = after.cells[step.top];
        if step.top > step.level {
            played = played & self.placement.layout.beside(after.cells[0]);
        }
        if !played.any() || (after.cells[0].count() as usize) < 2 * (step.top - step.level) {
            return;
        }
        entry.buildings[step.top] -= 1;
        entry.quota.stars[step.level] -= u32::from(step.action == Action::Star);
        for level in (step.level..step.top).rev() {
            entry.buildings[level] += 2;
            entry.quota.merges[level] -= 1;
        }
        // Taking a settled building away leaves other counts to the queue than taking a loose one.
        let settled = self.placement.settled(step.top, played, entry.chances(step.top));
        for cells in settled.each().chain([played & !settled]).filter(|cells| cells.any()) {
            let cost = self.enter(after, entry, cells);
            let (cost, open) = self.cost_from(cost, self.placement.floor & !self.settled, step.top + 1..10);
            for cell in cells.each() {
                self.state.pending = Some((step.action, cell.lowest()));
                self.toggle(step.top, cell);
                if step.action == Action::Put || self.would_star(cell, step) {
                    let (cost, open) = self.cost_from(cost, open, step.top..step.top + 1);
                    self.lay_arms(step.level..step.top, cell, cost, open);
                }
                self.toggle(step.top, cell);
            }
        }
    }

    /// Starts work on a copy of `after` with the counts of `entry`, and returns their cost.
    /// The building on `lifted` is about to go.
    fn enter(&mut self, after: &BitState<B>, entry: Entry, lifted: B) -> i64 {
        let mut loose = entry.buildings;
        self.settled = B::NONE;
        for level in (1..9).filter(|&level| self.placement.start[level].any()) {
            let settled = self.placement.settled(level, after.cells[level] & !lifted, entry.chances(level));
            loose[level] -= settled.count();
            self.settled = self.settled | settled;
        }
        let parts = (1..10).map(|level| {
            u64::from(loose[level] << 16 | entry.buildings[level]) << 32 | u64::from(entry.quota.stars[level])
        });
        let index = *self.entry_by_hash.entry(parts.fold(0, mix)).or_insert_with(|| {
            self.work += 40;
            self.timing_costs.push(self.timing.timing_cost(
                self.placed,
                &entry.buildings,
                &loose,
                &entry.quota,
            ));
            self.offered.entries.push(entry);
            self.timing_costs.len() as u32 - 1
        });
        self.work += 3;
        self.state = BitState { entry: index, pending: None, ..*after };
        self.timing_costs[index as usize].anywhere
    }

    #[inline(always)]
    fn toggle(&mut self, level: usize, cells: B) {
        self.state.cells[0] = self.state.cells[0] ^ cells;
        self.state.cells[level] = self.state.cells[level] ^ cells;
    }

    /// Whether a star on `cell` would find nothing higher to merge than the level of `step`.
    fn would_star(&self, cell: B, step: Unmove) -> bool {
        let merging = |level: usize| {
            self.placement.layout.merging(self.state.cells[level] | self.placement.abandoned[level])
        };
        (step.top..9).all(|level| !(merging(level) & cell).any())
    }

    /// Lays an arm of each of `levels` around `cell`, highest first.
    fn lay_arms(&mut self, levels: Range<usize>, cell: B, cost: i64, open: B) {
        if !self.top.wants(cost) {
            return;
        }
        if levels.is_empty() {
            return self.finish(cost, open, levels.start);
        }
        let (level, layout) = (levels.end - 1, self.placement.layout);
        let touching = layout.beside(self.state.cells[level] | self.placement.abandoned[level]);
        let empty_sides = layout.beside(cell) & self.state.cells[0];
        if (touching & cell).any() || (empty_sides.count() as usize) < levels.len() {
            return;
        }
        let (usable, sides) = (self.state.cells[0] & !touching & !cell, empty_sides & !touching);
        let mut later_sides = if empty_sides.count() as usize > levels.len() { sides } else { B::NONE };
        for first in sides.each() {
            later_sides = later_sides & !first;
            for second in (layout.beside(first) & usable | later_sides).each() {
                self.toggle(level, first | second);
                let (cost, open) = self.cost_from(cost, open, level..level + 1);
                self.lay_arms(levels.start..level, cell, cost, open);
                self.toggle(level, first | second);
            }
        }
    }

    /// Adds the cost of `levels`, and returns it with the cells that they leave open.
    #[inline(never)]
    fn cost_from(&mut self, cost: i64, open: B, levels: Range<usize>) -> (i64, B) {
        // Most of the work is counting bits, which plain x86 has no instruction for.
        self.vectors.run(
            #[inline(always)]
            || self.sum_levels(cost, open, levels),
        )
    }

    #[inline(always)]
    fn sum_levels(&mut self, mut cost: i64, mut open: B, levels: Range<usize>) -> (i64, B) {
        let (entry, timing_cost) =
            (&self.offered.entries[self.state.entry as usize], &self.timing_costs[self.state.entry as usize]);
        for level in levels.rev() {
            let chances = entry.chances(level);
            cost +=
                self.placement.of_level(level, &self.state.cells, open, timing_cost, chances, &entry.unlaid);
            open = open & !self.state.cells[level];
            let is_homing = (self.placement.start[level] & !self.state.cells[level]).any();
            self.work += u64::from(1 + entry.buildings[level] / 4 + 2 * u32::from(is_homing))
                * B::CAPACITY as u64
                / 64;
        }
        (cost, open)
    }

    /// Adds the cost of the levels below `done`, and offers the board.
    fn finish(&mut self, cost: i64, open: B, done: usize) {
        let (cost, empty) = self.cost_from(cost, open, 1..done);
        let cost = cost + self.placement.of_empty(empty);
        if self.top.wants(cost) {
            let (low, high) = self.state.cells.split_at(self.bucket_level);
            let seed = if high.is_empty() { mix(self.salt, self.state.entry.into()) } else { self.salt };
            let bucket = high.iter().fold(seed, |hash, cells| cells.hash(hash));
            let hash = low.iter().fold(mix(bucket, self.state.entry.into()), |hash, cells| cells.hash(hash));
            let noise = (bucket >> (64 - NOISE_BITS)) as i64;
            let tag = self.offered.states.len() as u32;
            self.top.offer(Candidate { rank: cost + noise, hash, bucket, tag });
            self.offered.states.push(self.state);
        }
    }
}
