//! `regions`: builds high tiles from designs, many at once in different parts of the board.
//!
//! The planner chooses goals one after another, and designs each on the board as the earlier ones will leave it.
//! The schedule turns that sequence into the steps that are ready now. The dispatcher gives each arriving tile to one
//! of them, or breaks one down until it has a place for the tile. None of this looks at more than a few cells for
//! a move, so a whole game takes time in proportion to the queue, and spare time goes into playing it again,
//! from the start or from a point of the best plan.

mod constraints;
mod design;
mod dispatcher;
mod levels;
mod order;
mod packing;
mod planner;
mod playout;
mod run;
mod schedule;
mod strategy;
mod supply;
#[cfg(test)]
mod tests;

use gridwright_base::{Budget, Incumbent, Random, Turn};

use super::arrival::Arrival;
use super::kit::{Completion, NODES_TO_REPLAY, offer_completed};
use crate::board::{PaddedBoard, TOP, mass};
use crate::bound::Tally;
use crate::search::params::construct as params;
use crate::{Game, Move};
use packing::GoalPacking;
use playout::Playout;
use strategy::Strategy;

const NAME: &str = "regions";
/// What greedy play at the end costs for each move before it, which the referee then replays twice.
const NODES_TO_COMPLETE: u64 = 16;
/// What a run holds beside its plan.
const BYTES_A_CELL: u64 = 40;

pub(super) struct Construct {
    completion: Completion,
    /// One for each thread.
    workers: Vec<ConstructWorker>,
}

impl Construct {
    pub fn new(completion: Completion) -> Self {
        Self { completion, workers: Vec::new() }
    }

    pub fn resume(&mut self, incumbent: &mut Incumbent<Game>, budget: &mut Budget) -> Turn {
        let game = incumbent.puzzle();
        // Half of the memory is for the plans.
        let affordable = budget.memory() / 2 / (BYTES_A_CELL * game.board.size().area() as u64);
        let threads = affordable.clamp(1, budget.threads() as u64) as usize;
        let memory = budget.memory() / 4 / threads as u64;
        self.workers.resize_with(threads, || {
            ConstructWorker::new(game, self.completion, budget.random().bits(), memory)
        });
        incumbent.race(budget, &mut self.workers, |worker, incumbent, budget| match tile_to_pack(game) {
            Some(tile) => worker.pack(tile, incumbent, budget),
            None => worker.retry(incumbent, budget),
        });
        Turn::Paused
    }
}

/// One quick plan, by a random strategy.
pub(super) fn improvise(game: &Game, random: &mut Random, budget: &mut Budget) -> Vec<Move> {
    let strategy = Strategy {
        samples: params::QUICK_SAMPLES.get(),
        stages: 3,
        ..Strategy::first(game, 0).varied(random).varied(random)
    };
    run::play(Playout::new(game, Vec::new()), &strategy, &strategy.spots(game), None, budget).plan
}

/// Whether the game is one of packing goals, which no other algorithm does well.
pub(super) fn packs(game: &Game) -> bool {
    tile_to_pack(game).is_some()
}

/// The level of a queue of one level, if the board is too small for it and each goal takes the longest chain.
fn tile_to_pack(game: &Game) -> Option<u8> {
    let (tile, chain) = (game.queue.first()?.get(), game.most_neighbours());
    let goals = game.queue.len() as i64 / mass(chain + 1) - i64::from(game.bombs);
    let is_crowded = goals > game.board.size().area() as i64 / 4 && game.stars == 0;
    let is_uniform = game.queue.iter().all(|level| level.get() == tile);
    (is_crowded && is_uniform && chain > 2 && tile + chain <= TOP).then_some(tile)
}

struct ConstructWorker {
    completion: Completion,
    /// The highest score of a run, and its strategy.
    best: (i64, Strategy),
    /// The strategies to play before any more are drawn, the next last.
    waiting: Vec<Strategy>,
    packing: Option<GoalPacking>,
    arrival: Option<Arrival>,
}

impl ConstructWorker {
    fn new(game: &Game, completion: Completion, seed: u64, memory: u64) -> Self {
        let first = Strategy::first(game, seed);
        let waiting = first.rivals(game).into_iter().chain([first.clone()]).collect();
        let arrival = (game.board.size().area() <= params::LARGEST_PRICED.get()).then(|| {
            let walls = PaddedBoard::of_levels(&game.board, TOP);
            Arrival::new(walls, &Tally::of(&game.start()).in_queue, game.stars, memory)
        });
        Self { completion, best: (i64::MIN, first), waiting, packing: None, arrival }
    }

    /// Takes turns at improving a packing and playing the game by it.
    fn pack(&mut self, tile: u8, incumbent: &mut Incumbent<Game>, budget: &mut Budget) {
        let game = incumbent.puzzle();
        let cells = game.board.size().area() as u64;
        let mut packing = self.packing.take().unwrap_or_else(|| {
            budget.capped(params::NODES_PER_CELL_BEFORE_PACKING.get() * cells, |budget| {
                self.retry(incumbent, budget)
            });
            let (board, order) = (PaddedBoard::new(&game.board), self.best.1.spots(game));
            GoalPacking::new(board, &order, tile, tile + game.most_neighbours(), budget)
        });
        let was_in_time = !budget.is_exhausted();
        while !incumbent.is_settled() && !budget.is_exhausted() {
            let nodes = params::NODES_PER_CELL_OF_PACKING.get() * cells;
            budget.portion(0.7, |budget| budget.capped(nodes, |budget| packing.improve(budget)));
            let strategy = Strategy { seed: budget.random().bits(), ..self.best.1.clone() };
            self.attempt(incumbent, Vec::new(), &strategy, &packing.order(), budget);
        }
        self.packing = was_in_time.then_some(packing);
    }

    /// Plays the game, or the rest of the best plan, again and again, varying the best strategy so far.
    fn retry(&mut self, incumbent: &mut Incumbent<Game>, budget: &mut Budget) {
        let (mut random, mut samples) = (budget.random(), self.best.1.samples);
        // A packing starts from the best strategy, and only whole runs can tell which that is.
        let late_starts = if packs(incumbent.puzzle()) { 0.0 } else { params::LATE_START_CHANCE.get() };
        while !incumbent.is_settled() && !budget.is_exhausted() {
            let is_waiting = !self.waiting.is_empty();
            let strategy =
                Strategy { samples, ..self.waiting.pop().unwrap_or_else(|| self.best.1.varied(&mut random)) };
            let before = budget.spent();
            // On a cluttered board few runs make room, and the best plan is one that did.
            let best = incumbent.plan().filter(|_| !is_waiting && random.chance(late_starts));
            let best = best.map_or(&[][..], Vec::as_slice);
            let opening =
                best[..(best.len() as f64 * random.fraction() * random.fraction()) as usize].to_vec();
            let is_whole = opening.is_empty();
            let score =
                self.attempt(incumbent, opening, &strategy, &strategy.spots(incumbent.puzzle()), budget);
            if is_waiting && budget.is_exhausted() {
                self.waiting.push(strategy.clone());
            }
            if is_whole && score >= self.best.0 {
                self.best = (score, strategy);
            }
            let has_time = budget
                .nodes_left()
                .is_none_or(|left| left > params::RUNS_LEFT.get() * (budget.spent() - before));
            if has_time && is_whole && self.waiting.is_empty() {
                samples = (2 * samples).min(params::MOST_SAMPLES.get());
            }
        }
    }

    /// Offers the plan of one strategy, and returns what it scored before its completion.
    fn attempt(
        &mut self,
        incumbent: &mut Incumbent<Game>,
        opening: Vec<Move>,
        strategy: &Strategy,
        order: &[u32],
        budget: &mut Budget,
    ) -> i64 {
        budget.spend(NODES_TO_REPLAY * opening.len() as u64);
        let arrival = self.arrival.as_mut().filter(|arrival| !arrival.is_full());
        let playout = run::play(Playout::new(incumbent.puzzle(), opening), strategy, order, arrival, budget);
        let (best, moves) = (incumbent.value().unwrap_or(-1), playout.plan.len() as u64);
        let has_time = budget.nodes_left().is_none_or(|left| left > NODES_TO_COMPLETE * moves);
        if playout.has_tiles_left() && has_time && playout.score > best - best / 16 {
            budget.spend(NODES_TO_COMPLETE / 4 * moves);
            offer_completed(incumbent, playout.plan, NAME, (self.completion, 0.5), budget);
        } else if playout.score > best {
            budget.spend(NODES_TO_REPLAY * moves);
            incumbent.offer(playout.plan, NAME);
        }
        playout.score
    }
}
