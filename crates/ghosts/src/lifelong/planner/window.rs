//! The reservation table of the next few steps: who plans to be where, and the history of conflict there.
//!
//! Paths in it may conflict. It is laid out by row first, so that threads can work on bands of rows side by side.

use gridwright_base::{Cell, Vectors};

use super::guidance::Layout;
use crate::lifelong::{Heading, Pose};

/// The most steps that are planned ahead. More gain nothing.
pub(super) const MAX_HORIZON: usize = 11;

pub(super) const TIMES: usize = MAX_HORIZON + 1;

/// A robot's pose now and after each step of the horizon.
pub(super) type Path = [Pose; TIMES];

/// A count holds the robots on a cell in its low bits, then in three bits for each heading those that are about to
/// enter it that way. A field that overflows only misprices a cell: steps are made legal elsewhere.
const PRESENT: u16 = 0b1111;

const fn entering(heading: usize) -> u16 {
    1 << (4 + 3 * heading)
}

/// So many units of history add one to the price of a cell,
pub(super) const HISTORY_UNITS: u16 = 16;

/// and this to the price of each conflict on it.
const HISTORY_PER_CONFLICT: u16 = 3;

/// A conflict's price before history is at most this, so that three conflicts fit in a cost.
pub(super) const DEAREST_CONFLICT: u16 = u16::MAX / 8;

const RECORDS_PER_NODE: usize = 200;

/// The price of each conflict on a cell, where it is `base` without a history.
#[inline(always)]
pub(super) fn conflict_price(base: u16, history: u16) -> u16 {
    base.wrapping_add(history / HISTORY_UNITS * HISTORY_PER_CONFLICT)
}

/// The price of being on a cell.
#[inline(always)]
pub(super) fn presence_price(base: u16, count: u16, history: u16) -> u16 {
    (count & PRESENT).min(3).wrapping_mul(conflict_price(base, history)).wrapping_add(history / HISTORY_UNITS)
}

pub(super) struct Window {
    layout: Layout,
    gap: bool,
    horizon: usize,
    /// For each row and time, a row of counts and then a row of history.
    records: Vec<u16>,
}

impl Window {
    pub fn new(layout: Layout, gap: bool) -> Self {
        Self { layout, gap, horizon: 1, records: vec![0; 2 * TIMES * layout.area()] }
    }

    /// Lets a step pass, and withdraws all paths. The history moves along with its time, and each new time up to
    /// `horizon` gets the share `carried` of the one before. Returns the nodes that it took.
    pub fn advance(&mut self, horizon: usize, carried: f32) -> u64 {
        let (stride, old_horizon) = (self.layout.stride, std::mem::replace(&mut self.horizon, horizon));
        for row in self.records.chunks_exact_mut(2 * TIMES * stride) {
            row.copy_within(2 * stride..2 * (old_horizon + 1) * stride, 0);
            for time in 0..=horizon {
                let (earlier, records) = row.split_at_mut(2 * time * stride);
                let (counts, histories) = records[..2 * stride].split_at_mut(stride);
                counts.fill(0);
                if time >= old_horizon {
                    let before = &earlier[earlier.len() - stride..];
                    histories
                        .iter_mut()
                        .zip(before)
                        .for_each(|(new, &old)| *new = scaled(old, share(carried)));
                }
            }
        }
        3 * self.nodes_for_all_records()
    }

    /// Keeps the share `kept` of the history where nobody plans to be. Returns the nodes that it took.
    pub fn fade(&mut self, kept: f32) -> u64 {
        let (stride, horizon, kept) = (self.layout.stride, self.horizon, share(kept));
        Vectors::detect().run(
            #[inline(always)]
            || {
                for row in self.records.chunks_exact_mut(2 * TIMES * stride) {
                    for records in row[..2 * (horizon + 1) * stride].chunks_exact_mut(2 * stride) {
                        let (counts, histories) = records.split_at_mut(stride);
                        for (history, count) in histories.iter_mut().zip(counts) {
                            *history = if *count & PRESENT == 0 { scaled(*history, kept) } else { *history };
                        }
                    }
                }
            },
        );
        self.nodes_for_all_records()
    }

    fn nodes_for_all_records(&self) -> u64 {
        (self.layout.area() * self.horizon).div_ceil(RECORDS_PER_NODE) as u64
    }

    /// The rows before the first of `cuts`, those up to the next, and so on.
    pub fn bands(&mut self, cuts: &[usize]) -> Vec<Band<'_>> {
        let (stride, gap, horizon) = (self.layout.stride, self.gap, self.horizon);
        let (mut rest, mut first_row) = (&mut self.records[..], 0);
        let band = |&end: &usize| {
            let records =
                rest.split_off_mut(..(end - first_row) * 2 * TIMES * stride).expect("the cuts are in order");
            Band { records, first_row: std::mem::replace(&mut first_row, end), stride, gap, horizon }
        };
        cuts.iter().chain([&self.layout.rows]).map(band).collect()
    }

    pub fn whole(&mut self) -> Band<'_> {
        self.bands(&[]).remove(0)
    }
}

/// Some rows of the window.
pub(super) struct Band<'a> {
    records: &'a mut [u16],
    first_row: usize,
    stride: usize,
    gap: bool,
    pub horizon: usize,
}

impl Band<'_> {
    #[inline(always)]
    fn index(&self, time: usize, row: usize, column: usize) -> usize {
        ((row - self.first_row) * TIMES + time) * 2 * self.stride + column
    }

    #[inline(always)]
    fn index_of(&self, time: usize, cell: Cell) -> usize {
        self.index(time, cell.row.into(), cell.column.into())
    }

    /// The count and the history of `cell`.
    #[inline(always)]
    pub fn record(&self, time: usize, cell: Cell) -> [u16; 2] {
        let index = self.index_of(time, cell);
        [self.records[index], self.records[index + self.stride]]
    }

    /// The counts and the histories of `N` cells from `column` on, in `row` and each later one.
    #[inline(always)]
    pub fn rows_from<const N: usize>(
        &self,
        time: usize,
        row: usize,
        column: usize,
    ) -> impl Iterator<Item = [[u16; N]; 2]> {
        let (records, stride, first) = (&*self.records, self.stride, self.index(time, row, column));
        (0..).map(move |row: usize| {
            let counts = first + row * 2 * TIMES * stride;
            [counts, counts + stride]
                .map(|start| *records[start..].first_chunk().expect("the cells lie in the row"))
        })
    }

    /// The fields of a count that a robot conflicts with, if it leaves the cell by `heading`.
    #[inline(always)]
    pub fn opposing(&self, heading: Heading) -> u16 {
        if self.gap { !PRESENT } else { 7 * entering(heading as usize ^ 2) }
    }

    pub fn enter(&mut self, path: &Path) {
        self.count(path, 1);
    }

    pub fn withdraw(&mut self, path: &Path) {
        self.count(path, u16::MAX);
    }

    #[inline(always)]
    fn count(&mut self, path: &Path, sign: u16) {
        for (time, &[from, to]) in path[..=self.horizon].array_windows().enumerate() {
            let moved = sign * u16::from(from.cell != to.cell);
            let index = self.index_of(time, to.cell);
            self.add(index, entering(to.heading as usize).wrapping_mul(moved));
            self.add(index + 2 * self.stride, sign);
            if self.gap {
                // The cell stays taken for the step in which it is left.
                self.add(self.index_of(time + 1, from.cell), moved);
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, index: usize, amount: u16) {
        self.records[index] = self.records[index].wrapping_add(amount);
    }

    /// Whether `path`, which is entered, has a conflict in its first `steps` steps. Each adds `gains[time]` to the
    /// history of its place and time.
    #[inline]
    pub fn record_conflicts(&mut self, path: &Path, steps: usize, gains: &[u16; TIMES]) -> bool {
        let mut has_conflict = false;
        let mut here = self.index_of(0, path[0].cell);
        for (time, &[from, to]) in path[..=steps].array_windows().enumerate() {
            let next = self.index_of(time + 1, to.cell);
            let is_opposed = (self.records[here] & self.opposing(to.heading) != 0) & (from.cell != to.cell);
            let is_shared = self.records[next] & PRESENT > 1;
            if is_opposed | is_shared {
                let history = &mut self.records[if is_shared { next } else { here } + self.stride];
                *history = history.saturating_add(gains[time + 1]);
                has_conflict = true;
            }
            here = next;
        }
        has_conflict
    }
}

fn share(fraction: f32) -> u16 {
    (fraction * 65536.0) as u16
}

/// `value` times `share`, which is in 65536ths.
#[inline(always)]
fn scaled(value: u16, share: u16) -> u16 {
    ((u32::from(value) * u32::from(share)) >> 16) as u16
}
