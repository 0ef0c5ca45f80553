//! Layers of joint positions, grown from one end.
//!
//! All ghosts but the last are *leaders*. A layer lists the placements of the leaders at one time, each with
//! the set of cells where the last ghost can then be.

use std::ops::Range;

use super::cells::{Bit, Cells, Moves};

/// The leaders' cells and the last ghost's.
pub(super) type Position<const LEADERS: usize> = ([Bit; LEADERS], Bit);

#[derive(Clone, Copy)]
pub(super) struct Entry<const WORDS: usize, const LEADERS: usize> {
    pub(super) last: Cells<WORDS>,
    pub(super) leaders: [Bit; LEADERS],
}

#[derive(Default)]
pub(super) struct Tree<const WORDS: usize, const LEADERS: usize> {
    entries: Vec<Entry<WORDS, LEADERS>>,
    /// Where each layer begins.
    begins: Vec<usize>,
    /// The layer that `slots` serves.
    indexed: Range<usize>,
    /// The entry of each placement, in rows by the cell of the last leader. It is never cleared: a slot counts
    /// only if the entry that it names agrees.
    slots: Vec<u32>,
    /// With two leaders, the first one's cell for each row of `slots`, and back.
    firsts: Vec<Bit>,
    rows: Vec<u16>,
}

impl<const WORDS: usize, const LEADERS: usize> Tree<WORDS, LEADERS> {
    pub(super) fn restart(&mut self, (leaders, last): Position<LEADERS>) {
        self.slots.resize(self.slots.len().max(Cells::<WORDS>::AREA), 0);
        self.rows.resize((LEADERS - 1) * Cells::<WORDS>::AREA, 0);
        self.entries.clear();
        self.entries.reserve(128);
        self.begins.clear();
        self.begins.reserve(64);
        self.add_layer();
        self.merge(leaders, Cells::only(last));
    }

    /// The steps from the root to the newest layer.
    pub(super) fn depth(&self) -> usize {
        self.begins.len() - 1
    }

    pub(super) fn bytes(&self) -> u64 {
        (size_of_val(&self.entries[..]) + size_of_val(&self.slots[..])) as u64
    }

    #[inline(always)]
    pub(super) fn newest(&self) -> &[Entry<WORDS, LEADERS>] {
        &self.entries[self.layer(self.depth())]
    }

    #[inline(always)]
    pub(super) fn entry(&self, index: usize) -> &Entry<WORDS, LEADERS> {
        &self.entries[index]
    }

    /// Opens an empty layer, and returns the entries of the one before.
    #[inline(always)]
    pub(super) fn add_layer(&mut self) -> Range<usize> {
        let (begin, end) = (self.begins.last().copied().unwrap_or(0), self.entries.len());
        self.begins.push(end);
        self.indexed = end..end;
        self.firsts.clear();
        begin..end
    }

    /// Adds positions to the newest layer.
    #[inline(always)]
    pub(super) fn merge(&mut self, leaders: [Bit; LEADERS], last: Cells<WORDS>) {
        if let Some(index) = self.find(leaders) {
            self.entries[index].last = self.entries[index].last | last;
        } else if !last.is_empty() {
            self.index(leaders, self.entries.len());
            self.entries.push(Entry { last, leaders });
            self.indexed.end += 1;
        }
    }

    /// Makes [`Self::get`] look at the layer at `depth` instead of the newest.
    #[inline(always)]
    pub(super) fn turn_to(&mut self, depth: usize) {
        self.indexed = self.layer(depth);
        self.firsts.clear();
        for index in self.indexed.clone() {
            self.index(self.entries[index].leaders, index);
        }
    }

    /// Where the last ghost can be beside `leaders`.
    #[inline(always)]
    pub(super) fn get(&self, leaders: [Bit; LEADERS]) -> Option<&Cells<WORDS>> {
        self.find(leaders).map(|index| &self.entries[index].last)
    }

    /// The leaders' placements on a way from a position of the newest layer to the root.
    pub(super) fn way_to_root(&self, mut position: Position<LEADERS>) -> Vec<[Bit; LEADERS]> {
        let mut way = Vec::with_capacity(2 * self.begins.len());
        way.push(position.0);
        for depth in (0..self.depth()).rev() {
            let parent = self.entries[self.layer(depth)].iter().find_map(|entry| entry.step_from(position));
            position = parent.expect("every position came from the layer before");
            way.push(position.0);
        }
        way
    }

    #[inline(always)]
    fn layer(&self, depth: usize) -> Range<usize> {
        self.begins[depth]..self.begins.get(depth + 1).copied().unwrap_or(self.entries.len())
    }

    #[inline(always)]
    fn slot(&self, leaders: [Bit; LEADERS]) -> usize {
        let row = if LEADERS == 1 { 0 } else { usize::from(self.rows[usize::from(leaders[0])]) };
        row * Cells::<WORDS>::AREA + usize::from(leaders[LEADERS - 1])
    }

    #[inline(always)]
    fn find(&self, leaders: [Bit; LEADERS]) -> Option<usize> {
        let index = self.slots[self.slot(leaders)] as usize;
        (self.indexed.contains(&index) && self.entries[index].leaders == leaders).then_some(index)
    }

    #[inline(always)]
    fn index(&mut self, leaders: [Bit; LEADERS], entry: usize) {
        let first = leaders[0];
        if LEADERS > 1 && self.firsts.get(usize::from(self.rows[usize::from(first)])) != Some(&first) {
            self.rows[usize::from(first)] = self.firsts.len() as u16;
            self.firsts.push(first);
            self.slots.resize(self.slots.len().max(self.firsts.len() * Cells::<WORDS>::AREA), 0);
        }
        let slot = self.slot(leaders);
        self.slots[slot] = entry as u32;
    }
}

impl<const WORDS: usize, const LEADERS: usize> Entry<WORDS, LEADERS> {
    /// A position of this entry that is one legal step from the given one.
    fn step_from(&self, (leaders, last): Position<LEADERS>) -> Option<Position<LEADERS>> {
        let steps = || leaders.into_iter().zip(self.leaders);
        let is_step =
            |(from, to): (Bit, Bit)| [0, 1, Cells::<WORDS>::SIDE as Bit].contains(&from.abs_diff(to));
        if !steps().all(is_step) || LEADERS == 2 && leaders.iter().rev().eq(&self.leaders) {
            return None;
        }
        let trades =
            steps().filter(|&(_, to)| to == last).map(|(from, _)| Moves::between::<WORDS>(last, from));
        let moves = trades.fold(self.last.moves_from(last), Moves::without);
        (!moves.is_empty()).then(|| (self.leaders, Cells::<WORDS>::moved(last, moves)))
    }
}
