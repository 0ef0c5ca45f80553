//! The positions that have built equally many queue tiles, without those that another one beats.

use std::collections::BTreeMap;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::packing::Key;

const NONE: u32 = u32::MAX;

/// How a position was reached.
#[derive(Clone, Copy, Debug)]
pub(super) struct Parentage {
    /// The index of the link that reached the position before.
    pub parent: u32,
    /// Twice the step's place in the order of listing, plus one for a star.
    pub step: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct State<const WORDS: usize> {
    pub board: Key<WORDS>,
    pub stars: u32,
    pub bombs: u32,
    pub score: i64,
    /// No plan through this position scores more.
    pub promise: i64,
    pub link: Parentage,
}

impl<const WORDS: usize> State<WORDS> {
    /// On the same board, whatever `other` can do this can do, since items need not be used.
    fn dominates(&self, other: &Self) -> bool {
        self.score >= other.score && self.stars >= other.stars && self.bombs >= other.bombs
    }
}

struct Slot<const WORDS: usize> {
    state: State<WORDS>,
    /// The next slot with the same board.
    next: u32,
    is_beaten: bool,
}

#[derive(Default)]
pub(super) struct Layer<const WORDS: usize> {
    slots: Vec<Slot<WORDS>>,
    /// For each board, its hash and its first slot.
    boards: HashTable<(u32, u32)>,
    /// The slots still to be expanded, by their number of stars.
    waiting: BTreeMap<u32, Vec<u32>>,
}

impl<const WORDS: usize> Layer<WORDS> {
    pub fn clear(&mut self) {
        self.slots.clear();
        self.boards.clear();
        self.waiting.clear();
    }

    pub fn is_done(&self) -> bool {
        self.waiting.is_empty()
    }

    /// An upper estimate of the memory held, including the next growth.
    pub fn bytes(&self) -> usize {
        self.slots.capacity() * (size_of::<Slot<WORDS>>() + 8) + 3 * self.boards.allocation_size()
    }

    pub fn state(&self, slot: u32) -> &State<WORDS> {
        &self.slots[slot as usize].state
    }

    /// Adds `state` unless it is beaten, and returns how many others it was compared with.
    #[inline]
    pub fn insert(&mut self, state: State<WORDS>) -> u64 {
        let hash =
            (state.board.iter().fold(0, |hash, &word| spread((hash ^ word) ^ word >> 29)) >> 32) as u32;
        let (new, slots) = (self.slots.len() as u32, &mut self.slots);
        let is_same =
            |&(other, slot): &(u32, u32)| other == hash && slots[slot as usize].state.board == state.board;
        let first = match self.boards.entry(spread(hash.into()), is_same, |&(hash, _)| spread(hash.into())) {
            Entry::Occupied(entry) => &mut entry.into_mut().1,
            Entry::Vacant(entry) => &mut entry.insert((hash, NONE)).into_mut().1,
        };
        let (mut before, mut at, mut compared) = (NONE, *first, 0);
        while let Some(slot) = slots.get_mut(at as usize) {
            compared += 1;
            // No slot of a list beats another, so this returns before any has been unlinked.
            if slot.state.dominates(&state) {
                return compared;
            }
            let next = slot.next;
            slot.is_beaten = state.dominates(&slot.state);
            match (slot.is_beaten, before) {
                (false, _) => before = at,
                (true, NONE) => *first = next,
                (true, _) => slots[before as usize].next = next,
            }
            at = next;
        }
        slots.push(Slot { state, next: std::mem::replace(first, new), is_beaten: false });
        self.waiting.entry(state.stars).or_default().push(new);
        compared
    }

    /// Takes the waiting slots with the most stars. Only a star leads to another position of the same
    /// layer, so nothing can beat them any more.
    pub fn next_batch(&mut self) -> Option<Vec<u32>> {
        let (_, mut batch) = self.waiting.pop_last()?;
        batch.retain(|&slot| !self.slots[slot as usize].is_beaten);
        Some(batch)
    }
}

#[inline]
fn spread(bits: u64) -> u64 {
    bits.wrapping_mul(0x9E37_79B9_7F4A_7C15)
}
