//! A beam that runs from a target's last board to the first.

use gridwright_base::Budget;

use super::guide::{Guide, Surroundings};
use super::placement::PlacementCost;
use super::prefix::PlanPrefix;
use super::target::Target;
use super::timing::{Timing, TimingWeights};
use super::unplay::{BitLayer, BitState, Entry, Unplayer};
use crate::board::Bits;
use crate::search::kit::{Link, Trail};
use crate::search::params::backward as params;
use crate::{Level, Move};

pub(super) const TILES_BETWEEN_SNAPSHOTS: usize = 8;

pub(super) struct Snapshot<B> {
    pub placed: usize,
    pub layer: BitLayer<B>,
}

pub(super) struct Descent<'a, B> {
    queue: &'a [Level],
    target: &'a Target,
    pub unplayer: Unplayer<'a, B>,
    /// How many tiles the states have yet to take back.
    pub placed: usize,
    layer: BitLayer<B>,
    /// A state of the last layer that had any.
    pub last: (BitState<B>, Entry),
    pub trail: Trail,
    /// Those taken since the descent resumed.
    pub snapshots: Vec<Snapshot<B>>,
}

impl<'a, B: Bits> Descent<'a, B> {
    pub fn new(
        prefix: &'a PlanPrefix,
        target: &'a Target,
        weights: TimingWeights,
        surroundings: Option<Surroundings<'a>>,
    ) -> Self {
        let (placement, queue) = (PlacementCost::<B>::new(prefix, &target.quota), &prefix.game.queue[..]);
        let blank = Self::blank(&placement);
        let timing = Timing::new(queue, placement.floor.count(), &target.quota, weights);
        let guide = surroundings.map(|around| Guide::new(around, prefix.game.board.size(), placement.floor));
        Self {
            queue,
            target,
            unplayer: Unplayer::new(placement, timing, guide, blank),
            placed: queue.len(),
            layer: BitLayer::empty(),
            last: (blank, Entry::default()),
            trail: Trail::default(),
            snapshots: Vec::new(),
        }
    }

    fn blank(placement: &PlacementCost<B>) -> BitState<B> {
        let cells = std::array::from_fn(|level| if level == 0 { placement.floor } else { B::NONE });
        BitState { cells, entry: 0, link: Link::ROOT, pending: None }
    }

    /// The width at which two runs' snapshots, their trails and the boards on offer still fit in `memory`.
    pub fn widest(&self, memory: u64) -> usize {
        let states = 2 * self.queue.len() / TILES_BETWEEN_SNAPSHOTS + 128;
        let bytes = states as u64 * (size_of::<BitState<B>>() + size_of::<Entry>()) as u64
            + 128 * self.queue.len() as u64;
        (memory / bytes).clamp(2, 1 << 24) as usize
    }

    /// Starts again from `snapshot`, or from a new last board.
    pub fn resume(&mut self, snapshot: Option<&Snapshot<B>>, width: usize, budget: &mut Budget) {
        if let Some(snapshot) = snapshot {
            (self.placed, self.layer) = (snapshot.placed, snapshot.layer.clone());
            return;
        }
        let &Target { quota, last_board, ref pinned, .. } = self.target;
        let (mut state, mut unlaid) = (Self::blank(&self.unplayer.placement), last_board);
        for &(cell, level) in pinned {
            let bit: B = self.unplayer.placement.layout.bit(cell);
            (state.cells[0], state.cells[level]) = (state.cells[0] & !bit, state.cells[level] | bit);
            unlaid[level] -= 1;
        }
        self.layer =
            BitLayer { states: vec![state], entries: vec![Entry { buildings: last_board, quota, unlaid }] };
        self.placed = self.queue.len();
        for level in (1..10).rev() {
            for left in (0..unlaid[level]).rev() {
                // Of many of one level, only the last few are worth much choice.
                let width = if left > 3 { width.div_ceil(8) } else { width };
                self.replace_layer(width, budget, |unplayer, state, entry| {
                    unplayer.lay(state, *entry, level)
                });
            }
        }
    }

    /// Takes back some stars, perhaps a bomb, and one tile, unless the beam has died or has no tile left.
    pub fn step_back(&mut self, width: usize, budget: &mut Budget) -> bool {
        if self.placed == 0 || self.layer.states.is_empty() {
            return false;
        }
        if self.placed.is_multiple_of(TILES_BETWEEN_SNAPSHOTS) {
            self.snapshots.push(Snapshot { placed: self.placed, layer: self.layer.clone() });
        }
        let mut first = 0;
        for _ in 0..params::STARS_IN_A_ROW.get() {
            self.offer_from(first, width / 2, budget, Unplayer::undo_star);
            first = self.layer.states.len();
            self.collect();
            if first == self.layer.states.len() {
                break;
            }
        }
        let level = self.queue[self.placed - 1].index();
        if self.target.quota.bombs > 0 {
            self.offer_from(0, width.div_ceil(2), budget, |unplayer, state, entry| {
                unplayer.undo_bomb(state, entry, level)
            });
            self.collect();
        }
        self.placed -= 1;
        self.replace_layer(width, budget, |unplayer, state, entry| unplayer.undo_put(state, entry, level));
        true
    }

    /// Takes back the stars played before the first tile, and returns the plan if a board is then the start.
    pub fn arrive(&mut self, width: usize, budget: &mut Budget) -> Option<Vec<Move>> {
        while !self.layer.states.is_empty() {
            let is_start = |state: &&BitState<B>| {
                state.cells[1..] == self.unplayer.placement.start[1..]
                    && self.layer.entries[state.entry as usize].quota.stars == [0; 10]
            };
            if let Some(state) = self.layer.states.iter().find(is_start) {
                return Some(self.trail.moves_to(state.link).into_iter().rev().collect());
            }
            self.replace_layer(width, budget, Unplayer::undo_star);
        }
        None
    }

    fn replace_layer(
        &mut self,
        width: usize,
        budget: &mut Budget,
        expand: impl Fn(&mut Unplayer<'a, B>, &BitState<B>, &Entry),
    ) {
        if let Some(&state) = self.layer.states.first() {
            self.last = (state, self.layer.entries[state.entry as usize]);
        }
        self.offer_from(0, width, budget, expand);
        self.layer.states.clear();
        self.layer.entries.clear();
        self.collect();
    }

    /// Expands the states from `first` on. Once the budget has ended it expands none, and so the beam dies.
    fn offer_from(
        &mut self,
        first: usize,
        width: usize,
        budget: &mut Budget,
        expand: impl Fn(&mut Unplayer<'a, B>, &BitState<B>, &Entry),
    ) {
        self.unplayer.begin(width, self.placed);
        for state in &self.layer.states[first..] {
            if !budget.spend(self.unplayer.take_nodes()) {
                break;
            }
            expand(&mut self.unplayer, state, &self.layer.entries[state.entry as usize]);
        }
    }

    /// Adds the best of the boards offered to the layer.
    fn collect(&mut self) {
        let old = self.layer.states.len();
        self.unplayer.choose(&mut self.layer);
        for state in &mut self.layer.states[old..] {
            if let Some((action, index)) = state.pending.take() {
                let cell = self.unplayer.placement.layout.cell(index);
                state.link = self.trail.extend(state.link, Move { action, cell });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use gridwright_base::{Grid, Limits, Size};

    use super::*;
    use crate::Game;
    use crate::bound::Restraint;
    use crate::generate::Recipe;

    /// Every board of every layer, played forward by the rules, must end as the target's last board.
    #[test]
    fn every_step_back_replays() {
        let (limits, mut replayed, mut bombs, mut wide_merges) = (Limits::default(), 0, 0, 0);
        for seed in 0..24 {
            let size = Size::new(1 + seed as u16 % 6, 7);
            let game = Recipe { size, queue: 60, walls: 0.1, ..Recipe::CLASSIC }.generate(seed);
            let (budget, mut prefix) =
                (&mut Budget::new(&limits), PlanPrefix::new(&[], &game.start(), false));
            prefix.game.queue.truncate(if seed < 12 { 60 } else { 45 });
            let mut target = Target::draw(&mut prefix.game, Restraint::NONE, 0.0, None, budget).unwrap();
            if seed >= 12 {
                prefix.game.queue = game.queue.clone();
                target.allow_waste(&prefix.game, 1);
            }
            let mut descent = Descent::<u64>::new(&prefix, &target, TimingWeights::USUAL, None);
            descent.resume(None, 8, budget);
            while descent.step_back(8, budget) {
                for state in &descent.layer.states {
                    let layout = descent.unplayer.placement.layout;
                    let holds =
                        |cell, level: &Level| (state.cells[level.index()] & layout.bit::<u64>(cell)).any();
                    let board = Grid::from_fn(size, |cell| {
                        Level::all().find(|level| holds(cell, level)).or(game.board[cell])
                    });
                    let rest =
                        Game { board, queue: prefix.game.queue[descent.placed..].to_vec(), ..game.clone() };
                    let moves: Vec<Move> = descent.trail.moves_to(state.link).into_iter().rev().collect();
                    let end = rest.replay(&moves).unwrap();
                    assert!(end.queue().is_empty());
                    assert_eq!(crate::bound::Tally::of(&end).on_board[1..9], target.last_board[1..9]);
                    replayed += 1;
                    let first = rest.start().play(moves[0]).unwrap();
                    bombs += u32::from(moves.iter().any(|played| played.action == crate::Action::Bomb));
                    wide_merges += u32::from(first.merges.iter().any(|merge| merge.cells.len() > 2));
                }
            }
        }
        assert!(replayed > 1000 && bombs > 10 && wide_merges > 10, "{replayed}, {bombs}, {wide_merges}");
    }
}
