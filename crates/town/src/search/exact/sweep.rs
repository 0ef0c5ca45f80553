//! One pass through the queue, a layer of positions for each tile.
//!
//! A position is dropped if its bound does not beat the best score known, or if another on the same
//! board has as much of everything. Beyond that a pass keeps only its most promising positions, and
//! remembers the best bound among the rest: no plan that it missed scores more.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow::{self, Break, Continue};

use gridwright_base::Budget;

use super::dual_tables::DualTables;
use super::layer::{Layer, Parentage, State};
use super::packing::Packing;
use super::promise::{BoundCache, Census, tidiness};
use super::steps::{Piece, Stepper, spend};
use crate::board::{EMPTY, PaddedBoard};
use crate::{Action, Game, Move, Position};

const ROOT: Parentage = Parentage { parent: u32::MAX, step: 0 };

#[derive(Clone, Copy)]
pub(in crate::search) struct Scope {
    /// About how many positions of a layer are expanded.
    pub width: usize,
    /// How many tiles of the queue to look at; all, and the stars after them, if that is more than are left.
    pub depth: usize,
    /// Only a score above this is of interest.
    pub floor: i64,
}

impl Scope {
    pub fn to_the_end(width: usize, floor: i64) -> Self {
        Self { width, depth: usize::MAX, floor }
    }
}

pub(in crate::search) struct Pass {
    /// The moves to the highest score above the floor.
    pub best: Option<Vec<Move>>,
    /// The moves to the most promising position at the full depth.
    pub deepest: Option<Vec<Move>>,
    /// No continuation scores more. `None` if the pass was stopped by its depth or its budget.
    pub bound: Option<i64>,
}

/// A [`Sweeper`] of any size of key.
pub(in crate::search) trait Sweep {
    fn pass(&mut self, from: &Position, scope: Scope, budget: &mut Budget) -> Pass;

    /// Bounds by [`DualTables`] from now on, if they can be had, and returns their bound on the whole game.
    fn fit_prices(&mut self, budget: &mut Budget) -> Option<i64>;
}

pub(super) struct Sweeper<'a, const WORDS: usize> {
    game: &'a Game,
    packing: Packing<WORDS>,
    stepper: Stepper,
    counts: BoundCache<'a>,
    prices: Option<DualTables<WORDS>>,
}

/// What a pass has found so far.
struct PassState<const WORDS: usize> {
    current: Layer<WORDS>,
    next: Layer<WORDS>,
    placed: usize,
    /// The links of all expanded positions.
    trail: Vec<Parentage>,
    best_score: i64,
    best: Option<Parentage>,
    best_dropped: i64,
}

/// Orders positions by promise, then tidiness, then slot.
type Rank = (i64, i32, u32);

impl<const WORDS: usize> Sweep for Sweeper<'_, WORDS> {
    fn pass(&mut self, from: &Position, scope: Scope, budget: &mut Budget) -> Pass {
        if let Some(prices) = &mut self.prices {
            // Dearer tables are worth making once the passes without them have cost nearly as much.
            prices.count_bombs(self.game, budget.spent() / 2 * 3, budget);
            prices.focus(self.game, scope.floor, budget);
        }
        let mut progress = PassState {
            current: Layer::default(),
            next: Layer::default(),
            placed: from.placed(),
            trail: Vec::new(),
            best_score: scope.floor,
            best: None,
            best_dropped: i64::MIN,
        };
        let board = self.packing.images(&PaddedBoard::new(from.board())).key();
        let (stars, bombs, score) = (from.stars(), from.bombs(), from.score());
        progress.current.insert(State { board, stars, bombs, score, promise: i64::MAX, link: ROOT });
        let mut flow = Continue(());
        while flow.is_continue()
            && !progress.current.is_done()
            && progress.placed - from.placed() < scope.depth
        {
            flow = self.expand_layer(&mut progress, scope.width, budget);
        }
        let is_whole = flow.is_continue() && progress.current.is_done();
        let deepest = flow.continue_value().and_then(|()| self.most_promising(&mut progress.current));
        Pass {
            best: progress.best.map(|link| self.moves_to(link, &progress.trail, from)),
            deepest: deepest.map(|link| self.moves_to(link, &progress.trail, from)),
            bound: is_whole.then_some(progress.best_score.max(progress.best_dropped)),
        }
    }

    fn fit_prices(&mut self, budget: &mut Budget) -> Option<i64> {
        self.prices = DualTables::fit(self.game, &self.packing, budget);
        self.prices.as_ref().map(DualTables::of_game)
    }
}

impl<'a, const WORDS: usize> Sweeper<'a, WORDS> {
    pub fn new(game: &'a Game) -> Self {
        let stepper = Stepper::new(game);
        let packing = Packing::new(game.board.size(), &stepper.board);
        Self { game, packing, stepper, counts: BoundCache::new(game), prices: None }
    }

    fn expand_layer(
        &mut self,
        progress: &mut PassState<WORDS>,
        width: usize,
        budget: &mut Budget,
    ) -> ControlFlow<()> {
        let mut leaders = BinaryHeap::new();
        while let Some(batch) = progress.current.next_batch() {
            let mut ranks = Vec::with_capacity(batch.len());
            for slot in batch {
                let rank = self.rank(&progress.current, slot);
                ranks.push(rank);
                if leaders.len() < width {
                    leaders.push(Reverse(rank));
                } else if let Some(mut last) = leaders.peek_mut().filter(|last| last.0 < rank) {
                    *last = Reverse(rank);
                }
                spend(budget, self.board_cost())?;
            }
            for rank @ (promise, _, slot) in ranks {
                if leaders.peek().is_some_and(|last| rank < last.0) {
                    progress.best_dropped = progress.best_dropped.max(promise);
                } else if promise > progress.best_score {
                    self.expand(*progress.current.state(slot), progress, budget)?;
                }
            }
        }
        std::mem::swap(&mut progress.current, &mut progress.next);
        progress.next.clear();
        progress.placed += 1;
        Continue(())
    }

    /// The nodes that it takes to read a whole board.
    fn board_cost(&self) -> u64 {
        1 + self.game.board.size().area() as u64 / 8
    }

    fn rank(&mut self, layer: &Layer<WORDS>, slot: u32) -> Rank {
        let state = layer.state(slot);
        self.packing.unpack(&state.board, &mut self.stepper.board);
        (state.promise, tidiness(&self.stepper.board), slot)
    }

    fn most_promising(&mut self, layer: &mut Layer<WORDS>) -> Option<Parentage> {
        let mut best = None;
        while let Some(batch) = layer.next_batch() {
            best = best.max(batch.into_iter().map(|slot| self.rank(layer, slot)).max());
        }
        best.map(|(_, _, slot)| layer.state(slot).link)
    }

    fn expand(
        &mut self,
        from: State<WORDS>,
        progress: &mut PassState<WORDS>,
        budget: &mut Budget,
    ) -> ControlFlow<()> {
        self.check_memory(progress, budget);
        spend(budget, self.board_cost())?;
        let parent = progress.trail.len() as u32;
        progress.trail.push(from.link);
        self.packing.unpack(&from.board, &mut self.stepper.board);
        let (images, census) = (self.packing.images(&self.stepper.board), Census::of(&self.stepper.board));
        let tile = self.game.queue.get(progress.placed).map(|level| Piece::Tile(level.get()));
        for piece in tile.into_iter().chain((from.stars > 0).then_some(Piece::Star)) {
            let (layer, placed, stars) = match piece {
                Piece::Tile(_) => (&mut progress.next, progress.placed + 1, from.stars),
                Piece::Star => (&mut progress.current, progress.placed, from.stars - 1),
            };
            // More bombs than there will ever be buildings are no better than that many.
            let targets = (self.game.board.size().area() + self.game.queue.len() - placed) as u32 + stars;
            let mut link = Parentage { parent, step: u32::from(piece == Piece::Star) };
            self.stepper.for_each(piece, from.bombs, |step| {
                let (score, bombs) = (from.score + step.points, (from.bombs - step.bombs).min(targets));
                if score > progress.best_score {
                    (progress.best_score, progress.best) = (score, Some(link));
                }
                let (board, census) = (self.packing.key_after(images, step), census.after(step));
                let mut work = 2 + WORDS as u64 / 4;
                let priced =
                    self.prices.as_ref().and_then(|prices| prices.future(&board, placed, [stars, bombs]));
                let future = match census.is_full() && bombs == 0 {
                    true => 0,
                    false => priced.unwrap_or_else(|| self.counts.future(census, placed, stars, &mut work)),
                };
                if score + future > progress.best_score {
                    work +=
                        1 + layer.insert(State { board, stars, bombs, score, promise: score + future, link })
                            / 8;
                }
                link.step += 2;
                // Bombs in a large group of starting buildings make for any number of steps.
                if link.step % 1024 < 2 && layer.bytes() as u64 > budget.memory() / 2 {
                    budget.run_out_of_memory();
                }
                spend(budget, work)
            })?;
        }
        Continue(())
    }

    fn check_memory(&self, progress: &PassState<WORDS>, budget: &mut Budget) {
        let search = progress.current.bytes()
            + progress.next.bytes()
            + progress.trail.capacity() * size_of::<Parentage>();
        let held = (search + self.prices.as_ref().map_or(0, DualTables::bytes)) as u64;
        // The cap also keeps every index within 32 bits.
        if held > budget.memory().min(16 << 30) / 4 * 3 {
            budget.run_out_of_memory();
        }
    }

    /// Follows the links back, then lists each step again and turns it from its key to the real board.
    fn moves_to(&mut self, last: Parentage, trail: &[Parentage], from: &Position) -> Vec<Move> {
        let mut links: Vec<Parentage> =
            std::iter::successors(Some(last), |link| trail.get(link.parent as usize).copied()).collect();
        links.pop();
        let mut real = PaddedBoard::new(from.board());
        let (mut queue, mut bombs) = (from.queue().iter(), from.bombs());
        let mut moves = Vec::new();
        for link in links.iter().rev() {
            let tile = (link.step % 2 == 0).then(|| queue.next()).flatten();
            let (piece, action) =
                tile.map_or((Piece::Star, Action::Star), |level| (Piece::Tile(level.get()), Action::Put));
            let images = self.packing.images(&real);
            self.packing.unpack(&images.key(), &mut self.stepper.board);
            let original = |spot| self.packing.original(&images, spot);
            let mut to_skip = link.step / 2;
            let _ = self.stepper.for_each(piece, bombs, |step| {
                if let Some(fewer) = to_skip.checked_sub(1) {
                    to_skip = fewer;
                    return Continue(());
                }
                let bombed =
                    step.removed[..step.bombs as usize].iter().map(|&(spot, _)| (Action::Bomb, spot));
                let played = bombed.chain([(action, step.spot)]);
                moves.extend(played.map(|(action, spot)| Move { action, cell: real.cell(original(spot)) }));
                step.removed.iter().for_each(|&(spot, _)| real.set(original(spot), EMPTY));
                real.set(original(step.spot), step.outcome);
                bombs -= step.bombs;
                Break(())
            });
        }
        moves
    }
}
