//! A beam that runs from a target's last board to the first.

use gridwright_base::{Budget, Cell, Random};

use super::placement::PlacementCost;
use super::prefix::PlanPrefix;
use super::target::Target;
use super::timing::{Timing, TimingWeights};
use super::unplay::{BitLayer, BitState, Entry, Unplayer};
use crate::board::{BitLayout, Bits, Wide, Widest};
use crate::search::kit::{BackwardBeam, Effort, Link, NODES_A_PLACE, Snapshot, Trail, persist};
use crate::search::params::backward as params;
use crate::{Level, Move};

/// Why a descent gave up.
pub(super) enum Obstacle {
    /// It could not lay this starting building in time.
    Building(Cell),
    /// It could not take back the tile at this place of the queue.
    Tile(usize),
}

/// A plan that meets `target`, unless one obstacle takes more nodes than the `patience`.
pub(super) fn descend(
    prefix: &PlanPrefix,
    target: &Target,
    weights: TimingWeights,
    patience: u64,
    budget: &mut Budget,
) -> Result<Vec<Move>, Obstacle> {
    match BitLayout::new(prefix.game.board.size()).bits {
        ..=64 => Descent::<u64>::new(prefix, target, weights).run(patience, budget),
        65..=128 => Descent::<u128>::new(prefix, target, weights).run(patience, budget),
        129..=256 => Descent::<Wide<4>>::new(prefix, target, weights).run(patience, budget),
        _ => Descent::<Widest>::new(prefix, target, weights).run(patience, budget),
    }
}

struct Descent<'a, B> {
    queue: &'a [Level],
    target: &'a Target,
    unplayer: Unplayer<B>,
    now: Snapshot<BitLayer<B>>,
    /// A state of the last layer that had any,
    last: (BitState<B>, Entry),
    /// and the same for the run that came furthest, with the tile at which that died.
    furthest: (BitState<B>, Entry, usize),
    trail: Trail,
}

impl<'a, B: Bits> Descent<'a, B> {
    fn new(prefix: &'a PlanPrefix, target: &'a Target, weights: TimingWeights) -> Self {
        let (placement, queue) = (PlacementCost::<B>::new(prefix, &target.quota), &prefix.game.queue[..]);
        let blank = Self::blank(&placement);
        let timing = Timing::new(queue, placement.floor.count(), &target.quota, weights);
        Self {
            queue,
            target,
            unplayer: Unplayer::new(placement, timing, blank),
            now: Snapshot { placed: queue.len(), layer: BitLayer::empty() },
            last: (blank, Entry::default()),
            furthest: (blank, Entry::default(), 0),
            trail: Trail::default(),
        }
    }

    fn run(mut self, patience: u64, budget: &mut Budget) -> Result<Vec<Move>, Obstacle> {
        // On a long game with little time, a narrow descent that arrives beats a wide one that does not.
        let nodes_a_width = NODES_A_PLACE * (1 + self.queue.len() * B::CAPACITY / 64) as u64;
        let affordable = budget.nodes_left().map_or(u64::MAX, |left| left / nodes_a_width);
        let width = affordable.clamp(3, params::FIRST_WIDTH.get()) as usize;
        persist(&mut self, Effort { width, patience }, budget).map_err(|place| self.obstacle(place))
    }

    /// Blames a starting building that the beam lacked with hardly a merge left to undo at its level.
    fn obstacle(&self, place: usize) -> Obstacle {
        let ((state, entry, _), placement) = (&self.furthest, &self.unplayer.placement);
        let missing = |level: usize| placement.start[level] & !state.cells[level];
        match (1..9).rfind(|&level| missing(level).count() >= entry.quota.merges[level].max(1)) {
            Some(level) => Obstacle::Building(placement.layout.cell(missing(level).lowest())),
            None => Obstacle::Tile(place),
        }
    }

    fn blank(placement: &PlacementCost<B>) -> BitState<B> {
        let cells = std::array::from_fn(|level| if level == 0 { placement.floor } else { B::NONE });
        BitState { cells, entry: 0, link: Link::ROOT, pending: None }
    }

    fn replace_layer(
        &mut self,
        width: usize,
        budget: &mut Budget,
        expand: impl Fn(&mut Unplayer<B>, &BitState<B>, &Entry),
    ) {
        if let Some(&state) = self.now.layer.states.first() {
            self.last = (state, self.now.layer.entries[state.entry as usize]);
        }
        self.offer_from(0, width, budget, expand);
        self.now.layer.states.clear();
        self.now.layer.entries.clear();
        self.collect();
    }

    /// Expands the states from `first` on. Once the budget has ended it expands none, and so the beam dies.
    fn offer_from(
        &mut self,
        first: usize,
        width: usize,
        budget: &mut Budget,
        expand: impl Fn(&mut Unplayer<B>, &BitState<B>, &Entry),
    ) {
        self.unplayer.begin(width, self.now.placed);
        for state in &self.now.layer.states[first..] {
            if !budget.spend(self.unplayer.take_nodes()) {
                break;
            }
            expand(&mut self.unplayer, state, &self.now.layer.entries[state.entry as usize]);
        }
    }

    /// Adds the best of the boards offered to the layer.
    fn collect(&mut self) {
        let old = self.now.layer.states.len();
        self.unplayer.choose(&mut self.now.layer);
        for state in &mut self.now.layer.states[old..] {
            if let Some((action, index)) = state.pending.take() {
                let cell = self.unplayer.placement.layout.cell(index);
                state.link = self.trail.extend(state.link, Move { action, cell });
            }
        }
    }
}

impl<B: Bits> BackwardBeam for Descent<'_, B> {
    type Layer = BitLayer<B>;
    const BYTES_A_BOARD: usize = size_of::<BitState<B>>() + size_of::<Entry>();

    fn now(&mut self) -> (&mut Snapshot<BitLayer<B>>, &mut Trail) {
        (&mut self.now, &mut self.trail)
    }

    fn resume(
        &mut self,
        snapshot: Option<&Snapshot<BitLayer<B>>>,
        salt: u64,
        width: usize,
        budget: &mut Budget,
    ) {
        self.unplayer.salt = salt;
        if let Some(snapshot) = snapshot {
            self.now = snapshot.clone();
            return;
        }
        let &Target { quota, last_board, .. } = self.target;
        let (state, unlaid) = (Self::blank(&self.unplayer.placement), last_board);
        self.now.layer =
            BitLayer { states: vec![state], entries: vec![Entry { buildings: last_board, quota, unlaid }] };
        self.now.placed = self.queue.len();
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

    fn step_back(&mut self, width: usize, budget: &mut Budget) -> bool {
        if self.now.placed == 0 || self.now.layer.states.is_empty() {
            return false;
        }
        let mut first = 0;
        for _ in 0..params::STARS_IN_A_ROW.get() {
            self.offer_from(first, width / 2, budget, Unplayer::undo_star);
            first = self.now.layer.states.len();
            self.collect();
            if first == self.now.layer.states.len() {
                break;
            }
        }
        let level = self.queue[self.now.placed - 1].index();
        self.now.placed -= 1;
        self.replace_layer(width, budget, |unplayer, state, entry| unplayer.undo_put(state, entry, level));
        true
    }

    fn arrive(&mut self, width: usize, budget: &mut Budget) -> Option<Vec<Move>> {
        while !self.now.layer.states.is_empty() {
            let is_start = |state: &&BitState<B>| {
                state.cells[1..] == self.unplayer.placement.start[1..]
                    && self.now.layer.entries[state.entry as usize].quota.stars == [0; 10]
            };
            if let Some(state) = self.now.layer.states.iter().find(is_start) {
                return Some(self.trail.moves_to(state.link).into_iter().rev().collect());
            }
            self.replace_layer(width, budget, Unplayer::undo_star);
        }
        None
    }

    fn lead(&mut self, has_died: bool) {
        if has_died {
            self.furthest = (self.last.0, self.last.1, self.now.placed);
        } else {
            self.unplayer.top.is_rationed = false;
        }
    }

    /// Now and then it blames the places of one level that went unsplit.
    fn blame(
        &mut self,
        furthest: &[Snapshot<BitLayer<B>>],
        deaths: usize,
        random: &mut Random,
    ) -> Option<usize> {
        self.unplayer.top.is_rationed = random.chance(params::RATIONING_CHANCE.get());
        let (BitState { cells, .. }, _, died_at) = self.furthest;
        let wanted = self.queue.get(died_at).map_or(1, |level| level.index());
        let culprit =
            (wanted + 2..10).filter(|&level| cells[level].any()).nth(random.weighted(&[3, 3, 3, 1]));
        let Some(level) = culprit.filter(|_| deaths > 1 && random.chance(params::BLAME_CHANCE.get())) else {
            self.unplayer.bucket_level = random.pick(&[3, 4, 5, 6, 7, 10, 10, 10, 10]);
            return None;
        };
        self.unplayer.placement.distrust(&cells, level, random);
        self.unplayer.bucket_level = level;
        let is_earlier = |snapshot: &&Snapshot<BitLayer<B>>| {
            snapshot.layer.states.iter().all(|state| (cells[level] & !state.cells[level]).any())
        };
        Some(furthest.iter().rfind(is_earlier).map_or(self.queue.len(), |snapshot| snapshot.placed))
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
        let (limits, mut replayed) = (Limits::default(), 0);
        for seed in 0..24 {
            let size = Size::new(1 + seed as u16 % 6, 7);
            let game = Recipe { size, queue: 60, walls: 0.1, ..Recipe::CLASSIC }.generate(seed);
            let (budget, mut prefix) =
                (&mut Budget::new(&limits), PlanPrefix::new(&[], &game.start(), false));
            let target = Target::draw(&mut prefix.game, Restraint::NONE, 0.0, None, budget).unwrap();
            let mut descent = Descent::<u64>::new(&prefix, &target, TimingWeights::USUAL);
            descent.resume(None, 0, 8, budget);
            while descent.step_back(8, budget) {
                for state in &descent.now.layer.states {
                    let layout = descent.unplayer.placement.layout;
                    let holds =
                        |cell, level: &Level| (state.cells[level.index()] & layout.bit::<u64>(cell)).any();
                    let board = Grid::from_fn(size, |cell| {
                        Level::all().find(|level| holds(cell, level)).or(game.board[cell])
                    });
                    let rest = Game {
                        board,
                        queue: prefix.game.queue[descent.now.placed..].to_vec(),
                        ..game.clone()
                    };
                    let moves: Vec<Move> = descent.trail.moves_to(state.link).into_iter().rev().collect();
                    let end = rest.replay(&moves).unwrap();
                    assert!(end.queue().is_empty());
                    assert_eq!(crate::bound::Tally::of(&end).on_board[1..9], target.last_board[1..9]);
                    replayed += 1;
                }
            }
        }
        assert!(replayed > 1000, "{replayed}");
    }
}
