//! Adding a layer: every legal step from the one before that can still end in time.
//!
//! The last ghost's whole set steps at once. It then loses the cell that each leader enters, and the cell that
//! a leader leaves if trading places with it is the only way there.

use super::cells::{Bit, Cells, Moves};
use super::tree::Tree;

impl<const WORDS: usize> Tree<WORDS, 1> {
    /// Keeps each of the two ghosts within its set of `allowed` cells.
    #[inline(always)]
    pub(super) fn grow(&mut self, allowed: [&Cells<WORDS>; 2]) {
        for index in self.add_layer() {
            let entry = self.entry(index);
            let [leader] = entry.leaders;
            let (spread, comers) = (entry.last.spread() & *allowed[1], entry.last.moves_from(leader));
            for step in allowed[0].moves_from(leader) {
                self.merge([Cells::<WORDS>::moved(leader, step)], clear_of(spread, leader, step, comers));
            }
        }
    }

    /// The cells that each of the two ghosts has in the newest layer.
    #[inline(always)]
    pub(super) fn presence(&self) -> [Cells<WORDS>; 2] {
        let [mut leaders, mut lasts] = [Cells::EMPTY; 2];
        for entry in self.newest() {
            leaders.insert(entry.leaders[0]);
            lasts = lasts | entry.last;
        }
        [leaders, lasts]
    }
}

impl<const WORDS: usize> Tree<WORDS, 2> {
    /// Keeps the first ghost within `allowed`, and each pair within the layer that its guide is turned to:
    /// first and second, first and last, second and last.
    #[inline(always)]
    pub(super) fn grow(&mut self, allowed: &Cells<WORDS>, guides: &[Tree<WORDS, 1>; 3]) {
        for index in self.add_layer() {
            let entry = self.entry(index);
            let ([first, second], spread) = (entry.leaders, entry.last.spread());
            let comers = [entry.last.moves_from(first), entry.last.moves_from(second)];
            for first_step in allowed.moves_from(first) {
                let first_to = Cells::<WORDS>::moved(first, first_step);
                let (Some(seconds), Some(lasts)) = (guides[0].get([first_to]), guides[1].get([first_to]))
                else {
                    continue;
                };
                let beside_first = clear_of(spread & *lasts, first, first_step, comers[0]);
                for second_step in seconds.moves_from(second) {
                    let second_to = Cells::<WORDS>::moved(second, second_step);
                    if (first_to, second_to) != (second, first)
                        && let Some(lasts) = guides[2].get([second_to])
                    {
                        let last = clear_of(beside_first & *lasts, second, second_step, comers[1]);
                        self.merge([first_to, second_to], last);
                    }
                }
            }
        }
    }
}

/// What is left of `cells` when a leader takes `step`. `comers` are the sides from which the last ghost can
/// come to the leader's cell.
#[inline(always)]
fn clear_of<const WORDS: usize>(
    mut cells: Cells<WORDS>,
    leader: Bit,
    step: Moves,
    comers: Moves,
) -> Cells<WORDS> {
    cells.remove_if(true, Cells::<WORDS>::moved(leader, step));
    cells.remove_if(comers == step, leader);
    cells
}
