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

use gridwright_base::{Budget, Incumbent, ProofKind, Turn};

use super::kit::{Completion, offer_completed};
use crate::Game;
use crate::search::params::line as params;
use beam::{Finish, LineBeam};
use subgoals::Line;
use uniform::Uniform;
use weights::LineWeights;

const NAME: &str = "line";
const WIDEST: usize = 1 << 14;
/// About what the narrowest run takes.
const NODES_A_TILE: u64 = 600;

/// Settles a line with a queue of one level at once, or comes within a few tiles of it.
pub(super) fn construct(incumbent: &mut Incumbent<Game>, _: &mut Budget) -> Turn {
    if let Some(uniform) = Uniform::new(incumbent.puzzle()) {
        incumbent.tighten(uniform.bound(), || {
            ProofKind::Counting
                .because("no plan scores more: on a line every merge needs free cells, and there are too few")
        });
        incumbent.offer(uniform.plan(), NAME);
    }
    Turn::Retired
}

pub(super) struct LineSearch {
    completion: Completion,
    /// One for each thread.
    tuners: Vec<Tuner>,
}

impl LineSearch {
    pub fn new(completion: Completion) -> Self {
        Self { completion, tuners: Vec::new() }
    }

    pub fn resume(&mut self, incumbent: &mut Incumbent<Game>, budget: &mut Budget) -> Turn {
        let first = || Tuner {
            width: params::NARROWEST.get(),
            favourite: LineWeights::first(incumbent.puzzle()),
            has_plan: false,
        };
        self.tuners.resize_with(budget.threads(), first);
        incumbent.race(budget, &mut self.tuners, |tuner, incumbent, budget| {
            tuner.resume(incumbent, self.completion, budget)
        });
        Turn::Paused
    }
}

/// Runs the beam again and again, with varied weights and a growing width.
struct Tuner {
    width: usize,
    favourite: LineWeights,
    has_plan: bool,
}

impl Tuner {
    fn resume(&mut self, incumbent: &mut Incumbent<Game>, completion: Completion, budget: &mut Budget) {
        let narrowest = params::NARROWEST.get();
        // The last turn widened the beam to fit its own end. Narrow runs are the ones that tune the weights.
        self.width = (self.width / 8).max(narrowest);
        while !incumbent.is_settled() && !budget.is_exhausted() {
            self.tune(incumbent, completion, budget);
            let by_memory =
                budget.memory() / (LineBeam::BYTES_PER_STATE * (self.favourite.tiles as u64 + 300));
            // Width helps only once some weights work.
            let wanted = if self.has_plan { 2 * self.width } else { self.width.max(4 * narrowest) };
            self.width = (wanted as u64).min(by_memory).clamp(narrowest as u64, WIDEST as u64) as usize;
        }
    }

    /// The runs of one width.
    fn tune(&mut self, incumbent: &mut Incumbent<Game>, completion: Completion, budget: &mut Budget) {
        let game = incumbent.puzzle();
        let (mut random, line, usual) = (budget.random(), Line::new(&game.board), LineWeights::first(game));
        let (first, share) = (budget.spent(), budget.nodes_left().map_or(u64::MAX, |left| left / 4));
        let mut record = None;
        for _ in 0..params::RUNS_PER_WIDTH.get() {
            let weights = match record {
                None => self.favourite.clone(),
                Some(_) if random.chance(0.3) => usual.varied(&mut random).varied(&mut random),
                Some(_) => self.favourite.varied(&mut random),
            };
            let affordable = budget.nodes_left().map_or(u64::MAX, |left| left / NODES_A_TILE);
            let wanted = game.queue.len().min(weights.tiles * random.between(90, 102) / 100 + 1);
            let tiles = affordable.min(wanted as u64) as usize;
            let weights = weights.with_tiles(tiles);
            let finish = LineBeam::new(game, &line, &weights, self.width).run(budget);
            let (fitness, fitting) = appraise(&finish, tiles, game.board.size().area());
            // A run that the budget has cut says nothing of its weights.
            let is_fair = tiles == wanted && !budget.is_exhausted();
            if is_fair && Some(fitness) >= record {
                (record, self.favourite) = (Some(fitness), weights.with_tiles(fitting));
            }
            if let Some(plan) = finish.plan {
                self.has_plan = true;
                offer_completed(incumbent, plan, NAME, (completion, 0.5), budget);
            } else if !self.has_plan {
                self.favourite = self.favourite.clone().humbled();
            }
            if incumbent.is_settled() || budget.is_exhausted() || budget.spent() - first > share {
                break;
            }
        }
    }
}

/// How good a run on that many `tiles` showed its weights to be, and how many tiles would just fill the line.
/// One that got stuck still gives a hint of both.
fn appraise(finish: &Finish, tiles: usize, length: usize) -> (i64, usize) {
    let percent = if finish.plan.is_some() { 100 } else { 30 * finish.tiles / tiles.max(1) };
    let fitting = (finish.tiles + 1) * length / finish.cells.max(length.div_ceil(2));
    (finish.score * percent as i64 / 100, fitting.max(tiles * 3 / 4))
}
