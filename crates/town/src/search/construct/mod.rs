//! `regions`: builds high tiles from designs, many at once in different parts of the board.
//!
//! The planner chooses goals one after another, and designs each on the board as the earlier ones will leave it.
//! The schedule turns that sequence into the steps that are ready now. The dispatcher gives each arriving tile to one
//! of them, or breaks one down until it has a place for the tile. None of this looks at more than a few cells for
//! a move, so a whole game takes time in proportion to the queue, and spare time goes into playing it again.

mod arms;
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

use gridwright_base::{Budget, Incumbent};

use super::{Evaluation, greedy, line};
use crate::board::{PaddedBoard, TOP, mass};
use crate::search::params::construct as params;
use crate::{Game, Move};
use packing::GoalPacking;
use playout::NODES_TO_REPLAY;
use strategy::Strategy;

pub(super) const NAME: &str = "regions";
/// What greedy play at the end costs for each move before it, which the referee then replays twice.
const NODES_TO_COMPLETE: u64 = 16;
const NODES_BEFORE_LINE_SEARCH: u64 = 100_000_000;
/// What a run holds beside its plan.
const BYTES_A_CELL: u64 = 40;

/// Plays any game; a line also gets the searches that only a line allows.
pub(super) fn solve(incumbent: &mut Incumbent<Game>, budget: &mut Budget) {
    let board = &incumbent.puzzle().board;
    if board.size().rows > 1 && board.size().columns > 1 {
        return build(incumbent, budget);
    }
    line::construct(incumbent);
    // The line's search gives nothing until it has been through the whole queue.
    budget.portion(0.05, |budget| greedy::solve(incumbent, budget, Evaluation::default()));
    // Only designs make use of the buildings that a line starts with.
    let share = if board.values().iter().all(Option::is_none) { 0.05 } else { 0.4 };
    budget
        .capped(NODES_BEFORE_LINE_SEARCH, |budget| budget.portion(share, |budget| build(incumbent, budget)));
    line::solve(incumbent, budget);
}

fn build(incumbent: &mut Incumbent<Game>, budget: &mut Budget) {
    // Half of the memory is for the plans.
    let affordable = budget.memory() / 2 / (BYTES_A_CELL * incumbent.puzzle().board.size().area() as u64);
    let threads = (affordable as usize).clamp(1, budget.threads());
    incumbent.race(budget, 0..threads, |_, incumbent, budget| match tile_to_pack(incumbent.puzzle()) {
        Some(tile) => {
            let nodes =
                params::NODES_PER_CELL_BEFORE_PACKING.get() * incumbent.puzzle().board.size().area() as u64;
            let strategy = budget.capped(nodes, |budget| retry(incumbent, budget));
            pack(tile, strategy, incumbent, budget);
        }
        None => {
            retry(incumbent, budget);
        }
    });
}

/// The level of a queue of one level, if the board is too small for it and each goal takes the longest chain.
fn tile_to_pack(game: &Game) -> Option<u8> {
    let (tile, chain) = (game.queue.first()?.get(), game.most_neighbours());
    let goals = game.queue.len() as i64 / mass(chain + 1) - i64::from(game.bombs);
    let is_crowded = goals > game.board.size().area() as i64 / 4 && game.stars == 0;
    let is_uniform = game.queue.iter().all(|level| level.get() == tile);
    (is_crowded && is_uniform && chain > 2 && tile + chain <= TOP).then_some(tile)
}

/// Takes turns at improving a packing and playing the game by it.
fn pack(tile: u8, mut strategy: Strategy, incumbent: &mut Incumbent<Game>, budget: &mut Budget) {
    let game = incumbent.puzzle();
    let order = strategy.spots(game);
    let mut packing =
        GoalPacking::new(PaddedBoard::new(&game.board), &order, tile, tile + game.most_neighbours(), budget);
    while !incumbent.is_settled() && !budget.is_exhausted() {
        let nodes = params::NODES_PER_CELL_OF_PACKING.get() * order.len() as u64;
        budget.portion(0.7, |budget| budget.capped(nodes, |budget| packing.improve(budget)));
        strategy.seed = budget.random().bits();
        attempt(incumbent, &strategy, &packing.order(), budget);
    }
}

/// Plays the game again and again, varying the best strategy so far, which it returns.
fn retry(incumbent: &mut Incumbent<Game>, budget: &mut Budget) -> Strategy {
    let mut random = budget.random();
    let mut strategy = Strategy::first(incumbent.puzzle(), random.bits());
    let (mut best, mut rivals) = ((i64::MIN, strategy.clone()), strategy.rivals().to_vec());
    while !incumbent.is_settled() && !budget.is_exhausted() {
        let (before, samples) = (budget.spent(), strategy.samples);
        let score = attempt(incumbent, &strategy, &strategy.spots(incumbent.puzzle()), budget);
        if score >= best.0 {
            best = (score, strategy);
        }
        strategy = rivals.pop().unwrap_or_else(|| best.1.varied(&mut random));
        let has_time =
            budget.nodes_left().is_none_or(|left| left > params::RUNS_LEFT.get() * (budget.spent() - before));
        strategy.samples = if has_time && rivals.is_empty() { (2 * samples).min(1024) } else { samples };
    }
    best.1
}

/// Offers the plan of one strategy, and returns what it scored before any greedy play.
fn attempt(incumbent: &mut Incumbent<Game>, strategy: &Strategy, order: &[u32], budget: &mut Budget) -> i64 {
    let game = incumbent.puzzle();
    let playout = run::play(game, strategy, order, budget);
    let best = incumbent.value().unwrap_or(-1);
    let has_time =
        budget.nodes_left().is_none_or(|left| left > NODES_TO_COMPLETE * playout.plan.len() as u64);
    if playout.has_tiles_left() && has_time && playout.score > best - best / 16 {
        complete(playout.plan, incumbent, budget);
    } else if playout.score > best {
        budget.spend(NODES_TO_REPLAY * playout.plan.len() as u64);
        incumbent.offer(playout.plan, NAME);
    }
    playout.score
}

/// Offers `plan`, with greedy play in whatever room it leaves.
pub(super) fn complete(mut plan: Vec<Move>, incumbent: &mut Incumbent<Game>, budget: &mut Budget) {
    budget.spend(NODES_TO_COMPLETE / 2 * plan.len() as u64);
    if let Ok(position) = incumbent.puzzle().replay(&plan) {
        plan = budget.portion(0.5, |budget| greedy::finish(&position, plan, Evaluation::default(), budget));
    }
    incumbent.offer(plan, NAME);
}
