//! A beam that moves through the queue a tile at a time.

use std::ops::Range;

use gridwright_base::Budget;

use super::expander::{Expander, Expansion, Moves};
use super::layer::{BeamLayer, BeamState};
use super::ranking::Ranking;
use crate::board::Earnings;
use crate::bound::{Counting, Tally};
use crate::network::{Building, Context, Features, Geometry, Network, TOP};
use crate::search::kit::Candidate;
use crate::search::kit::{Link, Trail};
use crate::search::params::forward as params;
use crate::{Action, Game, Move, Position};

/// Below this many cells over all parents, starting threads costs more than it saves.
const CELLS_WORTH_A_THREAD: usize = 4000;

pub(super) struct ForwardBeam<'a> {
    game: &'a Game,
    geometry: &'a Geometry,
    network: &'a Network,
    ranking: Ranking,
    counting: &'a Counting,
    earnings: Earnings,
    expanders: Vec<Expander<'a>>,
    placed: usize,
    in_queue: [u32; 10],
    context: Context,
    /// The lowest level at which counting would spend the leader's stars.
    star_level: u8,
    layer: BeamLayer,
    next: BeamLayer,
    trail: Trail,
    /// The highest score met, and the way to it.
    best: (i64, Link),
    cleared: Vec<Building>,
}

impl<'a> ForwardBeam<'a> {
    pub fn new(
        geometry: &'a Geometry,
        counting: &'a Counting,
        start: &Position<'a>,
        ranking: Ranking,
        threads: usize,
    ) -> Self {
        let (game, network, tally) = (start.game(), Network::shipped(), Tally::of(start));
        let mut sweep = Self {
            game,
            geometry,
            network,
            ranking,
            counting,
            earnings: Earnings::new(game.points),
            expanders: (0..threads).map(|_| Expander::new(geometry, network)).collect(),
            placed: start.placed(),
            in_queue: tally.in_queue,
            context: Context::ZERO,
            star_level: TOP,
            layer: BeamLayer::of(geometry, start, start.score() + counting.future(&tally)),
            next: BeamLayer::new(geometry),
            trail: Trail::default(),
            best: (start.score(), Link::ROOT),
            cleared: Vec::new(),
        };
        sweep.plan_stars();
        sweep.look_ahead();
        sweep
    }

    pub fn placed(&self) -> usize {
        self.placed
    }

    /// The highest ceiling in the beam, or `None` once it has died or ended.
    pub fn ceiling(&self) -> Option<i64> {
        self.layer.states.iter().map(|state| state.ceiling).max()
    }

    pub fn best_score(&self) -> i64 {
        self.best.0
    }

    /// The moves from the start to the highest score met.
    pub fn best_moves(&self) -> Vec<Move> {
        self.trail.moves_to(self.best.1)
    }

    /// Tries the items, then builds the next tile. After the last tile it tries items until none helps.
    pub fn advance(&mut self, width: usize, budget: &mut Budget) {
        if self.placed == self.game.queue.len() {
            self.star_level = 1;
            self.play(
                Moves::Items { least_star: 0, room_for_bombs: usize::MAX },
                0..self.layer.len(),
                width,
                budget,
            );
        } else {
            self.use_items(width, budget);
            let level = self.game.queue[self.placed];
            self.placed += 1;
            self.in_queue[level.index()] -= 1;
            self.look_ahead();
            self.play(Moves::Puts { level: level.get() }, 0..self.layer.len(), width, budget);
        }
        std::mem::swap(&mut self.layer, &mut self.next);
        if self.trail.is_overgrown() {
            let links = self.layer.states.iter_mut().map(|state| &mut state.link);
            self.trail.prune(links.chain([&mut self.best.1]).collect());
        }
    }

    /// Adds to the layer the positions that stars and bombs lead to.
    fn use_items(&mut self, width: usize, budget: &mut Budget) {
        if self.layer.states.iter().all(|state| state.stars == 0 && state.bombs == 0) {
            return;
        }
        self.plan_stars();
        let least_star = match self.star_level {
            1 => 0,
            _ if self.layer.len() < width / 4 => 1,
            level => level.saturating_sub(params::STAR_LEEWAY.get()).max(1),
        };
        let room_for_bombs =
            if self.placed.is_multiple_of(8) { usize::MAX } else { params::ROOM_FOR_BOMBS.get() };
        let mut parents = 0..self.layer.len();
        for round in 0..4 {
            self.play(
                Moves::Items { least_star, room_for_bombs },
                parents,
                (width >> (round + 1)).max(1),
                budget,
            );
            parents = self.layer.len()..self.layer.len() + self.next.len();
            if parents.is_empty() {
                break;
            }
            self.layer.append(&mut self.next);
        }
    }

    fn plan_stars(&mut self) {
        let tally = self.layer.states[self.layer.leader()].tally(self.in_queue);
        let stars = if tally.stars == 0 { [0; 10] } else { self.counting.stars_by_level(&tally) };
        self.star_level = (1..TOP).find(|&level| stars[usize::from(level)] > 0).unwrap_or(TOP);
    }

    fn look_ahead(&mut self) {
        let board = self.layer.board(self.layer.leader());
        let features =
            Features::new(self.geometry, board, &self.game.queue, self.placed, self.star_level.max(2));
        self.context = Context::new(self.network, &features);
    }

    /// Fills `next` with the best `width` positions that `moves` lead to from `parents`.
    fn play(&mut self, moves: Moves, parents: Range<usize>, width: usize, budget: &mut Budget) {
        let layer = &self.layer;
        let joins_layer = matches!(moves, Moves::Items { .. }) && self.placed < self.game.queue.len();
        // An item must earn its place, unless the layer is in danger of dying out.
        let is_full =
            |state: &BeamState| state.on_board.iter().sum::<u32>() as usize == self.geometry.spots().len();
        let worst_alive = layer.states.iter().filter(|state| !is_full(state)).map(|state| state.rank).max();
        let cutoff =
            worst_alive.filter(|_| joins_layer && layer.len() >= width).map_or(i64::MAX, |rank| rank + 1);
        let leader = &layer.states[layer.leader()];
        let highest = (1..TOP).rfind(|&level| leader.on_board[usize::from(level)] > 0).unwrap_or(1);
        let expansion = Expansion {
            moves,
            geometry: self.geometry,
            layer,
            context: &self.context,
            ranking: &self.ranking,
            counting: self.counting,
            earnings: &self.earnings,
            in_queue: self.in_queue,
            best_ceiling: self.ceiling().unwrap_or(0),
            bucket_level: params::BUCKET_LEVEL.get().min(highest),
        };
        let threads = (parents.len() * self.geometry.spots().len() / CELLS_WORTH_A_THREAD)
            .clamp(1, self.expanders.len());
        let share = |index: usize| parents.start + parents.len() * index / threads;
        let explore = |(index, expander): (usize, &mut Expander), budget: &mut Budget| {
            expander.top().reset(width, cutoff);
            expander.explore(&expansion, share(index)..share(index + 1), budget);
        };
        match &mut self.expanders[..threads] {
            [only] => explore((0, only), budget),
            several => _ = budget.parallel(several.iter_mut().enumerate(), explore),
        }

        let (first, others) = self.expanders[..threads].split_first_mut().expect("there is an expander");
        others.iter_mut().for_each(|other| first.top().absorb(other.top()));
        let known =
            layer.states.iter().map(|state| state.hash).take(if joins_layer { layer.len() } else { 0 });
        self.next.clear();
        for &Candidate { rank, tag: step, .. } in first.top().choose(known) {
            let (state, board) = self.next.push_copy(layer, step.parent as usize);
            let spot = step.spot as usize;
            let top = match step.action {
                Action::Bomb => {
                    self.cleared.clear();
                    self.cleared.push(Building { spot, level: std::mem::take(&mut board[spot]) });
                    0
                }
                _ => self.geometry.build(board, spot, step.built, &mut self.cleared),
            };
            state.apply(step.action, spot, [step.built, top], &self.cleared, &self.earnings);
            (state.rank, state.ceiling, state.paid) = (rank, step.ceiling, step.paid);
            state.link =
                self.trail.extend(state.link, Move { action: step.action, cell: self.geometry.cell(spot) });
            if state.score > self.best.0 {
                self.best = (state.score, state.link);
            }
        }
        budget.spend(100 + 8 * self.next.len() as u64);
    }
}
