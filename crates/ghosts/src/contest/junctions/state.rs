//! The ghosts' spots, their order within links, and their clocks.

use crate::contest::team::MAX_GHOSTS;

pub(super) const MEMBERS: std::ops::Range<usize> = 0..MAX_GHOSTS;

#[derive(Clone, Copy, Default)]
pub(super) struct State {
    pub(super) spots: [u32; MAX_GHOSTS],
    /// The zones of `spots`.
    pub(super) zones: [u32; MAX_GHOSTS],
    /// When each ghost was at its anchor.
    pub(super) clocks: [u32; MAX_GHOSTS],
    /// How many ghosts in the same link are nearer to its end 0.
    pub(super) ranks: [u8; MAX_GHOSTS],
}

impl State {
    /// The time of the last event.
    pub(super) fn now(&self) -> u32 {
        self.clocks.into_iter().fold(0, u32::max)
    }

    /// All but the clocks.
    pub(super) fn key(&self) -> u64 {
        MEMBERS.fold(0, |key, at| key << 21 | u64::from(self.spots[at]) << 2 | u64::from(self.ranks[at]))
    }

    pub(super) fn is_no_later_than(&self, other: &Self) -> bool {
        MEMBERS.fold(true, |all, at| all & (self.clocks[at] <= other.clocks[at]))
    }

    pub(super) fn count_in(&self, zone: u32) -> u8 {
        self.zones.iter().map(|&own| u8::from(own == zone)).sum()
    }

    /// Whether no other ghost is between `member` and `end` of the link `zone`, which it is in or at the mouth of.
    pub(super) fn has_clear_way(&self, member: usize, zone: u32, end: u8) -> bool {
        let count = self.count_in(zone);
        count == 0 || self.zones[member] == zone && self.ranks[member] == end * (count - 1)
    }

    /// Moves `member` out of the link `zone` by its `end`, onto `gate`.
    pub(super) fn arrive(&mut self, member: usize, zone: u32, end: u8, gate: u32) {
        (self.spots[member], self.zones[member], self.ranks[member]) = (gate, gate, 0);
        MEMBERS.for_each(|other| self.ranks[other] -= u8::from(self.zones[other] == zone) & (1 - end));
    }

    /// Moves `member` from its gate into the link `zone` by its `end`. Its anchor and clock stay.
    pub(super) fn enter(&mut self, member: usize, zone: u32, end: u8, spot: u32) {
        let rank = end * self.count_in(zone);
        MEMBERS.for_each(|other| self.ranks[other] += u8::from(self.zones[other] == zone) & (1 - end));
        (self.spots[member], self.zones[member], self.ranks[member]) = (spot, zone, rank);
    }
}

/// How many of the other `(zone, position)` pairs come before each in its zone.
pub(super) fn ranks(places: [(u32, u32); MAX_GHOSTS]) -> [u8; MAX_GHOSTS] {
    places.map(|own| places.iter().filter(|other| other.0 == own.0 && other.1 < own.1).count() as u8)
}
