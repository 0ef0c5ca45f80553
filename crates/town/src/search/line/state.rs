//! A state of the beam on a line.

use super::subgoals::Subgoals;
use crate::search::kit::Link;

#[derive(Clone, Copy)]
pub(super) struct LineState {
    pub subgoals: Subgoals,
    /// The points of the moves undone.
    pub score: i64,
    pub stars: u32,
    pub bombs: u32,
    /// The last place that those moves use.
    pub frontier: u16,
    /// The levels that they build there, a bit each.
    pub frontier_levels: u16,
    /// The earliest of them, in the trail.
    pub link: Link,
}

impl LineState {
    pub fn touch(&mut self, place: usize, levels: u16) {
        if place as u16 > self.frontier {
            (self.frontier, self.frontier_levels) = (place as u16, 0);
        }
        if place as u16 == self.frontier {
            self.frontier_levels |= levels;
        }
    }
}
