//! Boards of one row or one column, where a move can set off only two merges.

mod beam;
mod cost_model;
mod evaluation;
mod state;
mod subgoals;
#[cfg(test)]
mod tests;
mod uniform;
mod weights;

use gridwright_base::{Budget, Incumbent, ProofKind};

use super::construct::{NAME, complete};
use crate::Game;
use crate::search::params::line as params;
use beam::{Finish, LineBeam};
use subgoals::Line;
use uniform::Uniform;
use weights::LineWeights;

const WIDEST: usize = 1 << 14;
/// About what the narrowest run takes.
const NODES_A_TILE: u64 = 600;

/// Settles a line with a queue of one level at once, or comes within a few tiles of it.
pub(super) fn construct(incumbent: &mut Incumbent<Game>) {
    if let Some(uniform) = Uniform::new(incumbent.puzzle()) {
        incumbent.tighten(uniform.bound(), || {
            ProofKind::Counting.because("counting cells: on a line, every merge needs room")
        });
        incumbent.offer(uniform.plan(), NAME);
    }
}

/// Searches until the budget ends, unless the game is settled.
pub(super) fn solve(incumbent: &mut Incumbent<Game>, budget: &mut Budget) {
    let threads = budget.threads();
    incumbent.race(budget, 0..threads, |_, incumbent, budget| tune_and_widen(incumbent, budget));
}

/// Runs the beam again and again, with varied weights and a growing width.
fn tune_and_widen(incumbent: &mut Incumbent<Game>, budget: &mut Budget) {
    let game = incumbent.puzzle();
    let (mut random, line) = (budget.random(), Line::new(&game.board));
    let usual = LineWeights::first(game);
    let (mut width, mut favourite, mut has_plan) = (params::NARROWEST.get(), usual.clone(), false);
    while !incumbent.is_settled() && !budget.is_exhausted() {
        let mut record = None;
        let (first, share) = (budget.spent(), budget.nodes_left().map_or(u64::MAX, |left| left / 4));
        for _ in 0..params::RUNS_PER_WIDTH.get() {
            let weights = match record {
                None => favourite.clone(),
                Some(_) if random.chance(0.3) => usual.varied(&mut random).varied(&mut random),
                Some(_) => favourite.varied(&mut random),
            };
            let affordable = budget.nodes_left().map_or(u64::MAX, |left| left / NODES_A_TILE) as usize;
            let tiles =
                game.queue.len().min(affordable).min(weights.tiles * random.between(90, 102) / 100 + 1);
            let weights = weights.with_tiles(tiles);
            let finish = LineBeam::new(game, &line, &weights, width).run(budget);
            let (fitness, fitting) = appraise(&finish, tiles, game.board.size().area());
            if Some(fitness) >= record {
                (record, favourite) = (Some(fitness), weights.with_tiles(fitting));
            }
            if let Some(plan) = finish.plan {
                has_plan = true;
                complete(plan, incumbent, budget);
            } else if !has_plan {
                favourite = favourite.humbled();
            }
            if incumbent.is_settled() || budget.is_exhausted() || budget.spent() - first > share {
                break;
            }
        }
        let by_memory = budget.memory() / (LineBeam::BYTES_PER_STATE * (favourite.tiles as u64 + 300));
        // Width helps only once some weights work.
        width = (if has_plan { 2 * width } else { width.max(4 * params::NARROWEST.get()) })
            .min(by_memory as usize)
            .clamp(params::NARROWEST.get(), WIDEST);
    }
}

/// How good a run on that many `tiles` showed its weights to be, and how many tiles would just fill the line.
/// One that got stuck still gives a hint of both.
fn appraise(finish: &Finish, tiles: usize, length: usize) -> (i64, usize) {
    let percent = if finish.plan.is_some() { 100 } else { 30 * finish.tiles / tiles.max(1) };
    let fitting = (finish.tiles + 1) * length / finish.cells.max(length.div_ceil(2));
    (finish.score * percent as i64 / 100, fitting.max(tiles * 3 / 4))
}
