//! The reservation table of the next few steps: who plans to be where, and the history of conflict there.
//!
//! Paths in it may conflict. It is laid out by row first, so that threads can work on bands of rows side by side.

use gridwright_base::{Cell, Vectors};

use super::guidance::Layout;
use crate::lifelong::{Heading, Pose};

/// The most steps that are planned ahead.
pub(super) const MAX_HORIZON: usize = 24;

const TIMES: usize = MAX_HORIZON + 1;

/// A robot's pose now and after each step of the horizon.
pub(super) type Path = [Pose; TIMES];

/// A count holds the robots on a cell in its low bits, then in three bits for each heading those that are about to
/// enter it that way. A field that overflows only misprices a cell: steps are made legal elsewhere.
pub(super) const PRESENT: u16 = 0b1111;

const fn entering(heading: usize) -> u16 {
    1 << (4 + 3 * heading)
}

pub(super) struct Window {
    layout: Layout,
    gap: bool,
    /// For each row and time, a row of counts and then a row of history.
    records: Vec<u16>,
}

impl Window {
    pub fn new(layout: Layout, gap: bool) -> Self {
        Self { layout, gap, records: vec![0; 2 * TIMES * layout.area()] }
    }

    /// Lets a step pass, and changes the horizon. The history moves along with its time, and all paths are withdrawn.
    pub fn advance(&mut self, old_horizon: usize, horizon: usize) {
        let stride = self.layout.stride;
        for row in self.records.chunks_mut(2 * TIMES * stride) {
            row.copy_within(2 * stride..2 * (old_horizon + 1) * stride, 0);
            for (time, records) in row.chunks_mut(2 * stride).take(horizon + 1).enumerate() {
                records[..if time < old_horizon { stride } else { 2 * stride }].fill(0);
            }
        }
    }

    /// The rows before the first of `cuts`, those up to the next, and so on.
    pub fn bands(&mut self, cuts: &[usize], horizon: usize) -> Vec<Band<'_>> {
        let (stride, gap) = (self.layout.stride, self.gap);
        let (mut rest, mut first_row) = (&mut self.records[..], 0);
        let band = |&end: &usize| {
            let records =
                rest.split_off_mut(..(end - first_row) * 2 * TIMES * stride).expect("the cuts are in order");
            Band { records, first_row: std::mem::replace(&mut first_row, end), stride, gap, horizon }
        };
        cuts.iter().chain([&self.layout.rows]).map(band).collect()
    }

    pub fn whole(&mut self, horizon: usize) -> Band<'_> {
        Band { records: &mut self.records, first_row: 0, stride: self.layout.stride, gap: self.gap, horizon }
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

    /// The first of the first `steps` steps in which `path`, which is entered, has a conflict. Each conflict adds
    /// `bumps[time]` to the history of its place and time.
    #[inline]
    pub fn first_conflict(&mut self, path: &Path, steps: usize, bumps: &[u16; TIMES]) -> Option<usize> {
        let mut first = None;
        let mut here = self.index_of(0, path[0].cell);
        for (time, &[from, to]) in path[..=steps].array_windows().enumerate() {
            let next = self.index_of(time + 1, to.cell);
            let is_opposed = (self.records[here] & self.opposing(to.heading) != 0) & (from.cell != to.cell);
            let is_shared = self.records[next] & PRESENT > 1;
            if is_opposed | is_shared {
                let history = &mut self.records[if is_shared { next } else { here } + self.stride];
                *history = history.saturating_add(bumps[time + 1]);
                first = first.or(Some(time + 1));
            }
            here = next;
        }
        first
    }

    /// Keeps a share of the history, in 65536ths: `vacant` where nobody plans to be, and `taken` elsewhere.
    /// Returns the cells that it went over.
    pub fn fade(&mut self, vacant: u16, taken: u16) -> usize {
        let (stride, horizon) = (self.stride, self.horizon);
        Vectors::detect().run(
            #[inline(always)]
            || {
                for row in self.records.chunks_exact_mut(2 * TIMES * stride) {
                    for records in row.chunks_exact_mut(2 * stride).take(horizon + 1).skip(1) {
                        let (counts, histories) = records.split_at_mut(stride);
                        fade_row(counts, histories, vacant, taken);
                    }
                }
            },
        );
        self.records.len() / (2 * TIMES) * horizon
    }
}

#[inline(always)]
fn fade_row(counts: &[u16], histories: &mut [u16], vacant: u16, taken: u16) {
    for (history, &count) in histories.iter_mut().zip(counts) {
        *history = scaled(*history, if count & PRESENT == 0 { vacant } else { taken });
    }
}

/// `value` times `share`, which is in 65536ths.
#[inline(always)]
fn scaled(value: u16, share: u16) -> u16 {
    ((u32::from(value) * u32::from(share)) >> 16) as u16
}
