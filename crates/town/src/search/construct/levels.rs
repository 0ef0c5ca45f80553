//! Sets of levels.

use crate::board::TOP;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Levels(u16);

impl Levels {
    /// The levels from `lowest` to `highest`: none if `highest` is lower.
    #[inline]
    pub fn span(lowest: u8, highest: u8) -> Self {
        Self(((2 << highest) - 1) >> lowest << lowest)
    }

    #[inline]
    pub fn contains(self, level: u8) -> bool {
        self.0 >> level & 1 == 1
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn highest_up_to(self, level: u8) -> Option<u8> {
        (self.0 & Self::span(1, level).0).checked_ilog2().map(|level| level as u8)
    }

    /// The highest level, or 1 if there is none.
    #[inline]
    pub fn highest(self) -> u8 {
        self.highest_up_to(TOP).unwrap_or(1)
    }

    pub fn iter(self) -> impl Iterator<Item = u8> {
        (1..=TOP).filter(move |&level| self.contains(level))
    }
}

impl FromIterator<u8> for Levels {
    fn from_iter<I: IntoIterator<Item = u8>>(levels: I) -> Self {
        Self(levels.into_iter().fold(0, |bits, level| bits | 1 << level))
    }
}
