//! `exact`: search every plan, for small boards and for the endgames of larger ones.
//!
//! Sweeps through the queue grow wider until one drops no position that could beat the best plan, which is
//! the proof. The narrow ones find that plan early, and each lowers the bound to the best that it dropped.

mod bomb_table;
mod cutting_plane;
mod dual_tables;
mod graph;
mod lagrangian;
mod layer;
mod packing;
mod promise;
mod steps;
mod sweep;
#[cfg(test)]
mod tests;

use gridwright_base::{Budget, Incumbent, ProofKind, Turn};

use self::packing::CELLS_IN_WORD;
use self::sweep::Sweeper;
pub(super) use self::sweep::{Scope, Sweep};
use crate::bound::Tally;
use crate::search::params::exact as params;
use crate::{Action, Game};

const NAME: &str = "exact";
/// On more cells there are too many boards to price.
const MOST_PRICED_CELLS: usize = 8;

/// The search of the whole game.
pub(super) struct Exact<'a> {
    game: &'a Game,
    /// Made at the first turn.
    sweeper: Option<Box<dyn Sweep + 'a>>,
    /// Of the next sweep.
    width: usize,
    is_priced: bool,
}

impl<'a> Exact<'a> {
    pub fn new(game: &'a Game) -> Self {
        Self { game, sweeper: None, width: params::FIRST_WIDTH.get(), is_priced: false }
    }

    pub fn resume(&mut self, incumbent: &mut Incumbent<Game>, budget: &mut Budget) -> Turn {
        let game = self.game;
        let Some(mut sweeper) = self.sweeper.take().or_else(|| sweeper(game)) else { return Turn::Retired };
        if !self.is_priced && game.board.size().area() <= MOST_PRICED_CELLS && game.stars + game.bombs > 0 {
            budget.capped(params::NODES_BEFORE_PRICES.get(), |budget| {
                self.widen(&mut *sweeper, incumbent, budget)
            });
            if !incumbent.is_settled()
                && let Some((bound, is_final)) =
                    budget.portion(0.7, |budget| Some((sweeper.fit_prices(budget)?, budget.stop().is_none())))
            {
                let proof = || {
                    ProofKind::Lagrangian.because(
                        "no plan scores more, even if it could buy and sell stars and bombs at a fixed price",
                    )
                };
                incumbent.tighten(bound, proof);
                (self.is_priced, self.width) = (is_final, params::FIRST_WIDTH.get());
            }
        }
        self.widen(&mut *sweeper, incumbent, budget);
        self.sweeper = Some(sweeper);
        Turn::Paused
    }

    fn widen(&mut self, sweeper: &mut dyn Sweep, incumbent: &mut Incumbent<Game>, budget: &mut Budget) {
        let start = self.game.start();
        while !incumbent.is_settled() && !budget.is_exhausted() {
            let pass = sweeper.pass(&start, Scope::to_the_end(self.width, floor(incumbent)), budget);
            if let Some(plan) = pass.best {
                incumbent.offer(plan, NAME);
            }
            if let Some(bound) = pass.bound {
                let proof = || {
                    ProofKind::Exhaustion.because(
                        "no plan scores more: a search of every position found none that promises more",
                    )
                };
                incumbent.tighten(bound, proof);
                self.width = self.width.saturating_mul(params::WIDENING.get());
            }
        }
    }
}

/// Searches ever longer endings of the incumbent's plan, ever more widely. It proves nothing until the
/// ending is the whole game, and returns then. Each turn starts short again, since the plan may be new.
pub(super) struct Endgame;

impl Endgame {
    pub fn resume(&mut self, incumbent: &mut Incumbent<Game>, budget: &mut Budget) -> Turn {
        let game = incumbent.puzzle();
        let Some(mut sweeper) = sweeper(game) else { return Turn::Retired };
        let (mut tiles, mut width) = (2, 64_usize);
        while !incumbent.is_settled() && !budget.is_exhausted() {
            let mut plan = incumbent.plan().cloned().unwrap_or_default();
            let puts = (0..plan.len()).rev().filter(|&index| plan[index].action == Action::Put);
            let kept = puts.clone().nth(tiles).map_or(0, |index| index + 1);
            plan.truncate(kept);
            let Ok(position) = game.replay(&plan) else { break };
            budget.spend(kept as u64);
            let pass = sweeper.pass(&position, Scope::to_the_end(width, floor(incumbent)), budget);
            if let Some(ending) = pass.best {
                plan.extend(ending);
                incumbent.offer(plan, "endgame");
            } else if kept == 0 {
                break;
            } else {
                tiles += tiles.div_ceil(3);
                if pass.bound != incumbent.value() {
                    width = width.saturating_mul(2);
                }
            }
        }
        Turn::Paused
    }
}

/// A rough guess at the nodes that a proof takes, when the bound gives no help.
pub(super) fn estimate(game: &Game) -> u64 {
    let cells = if game.bombs > 0 { game.board.size().area() } else { game.room() as usize };
    let tally = Tally::of(&game.start());
    // A level comes into play once there are the tiles for it; a board holds few high ones.
    let (mut carried, mut levels) = (game.stars, 0);
    for level in 1..10 {
        let tiles = tally.on_board[level] + tally.in_queue[level] + carried;
        levels += tiles.min(3);
        carried = tiles / 3;
    }
    let power = |base: f64, exponent: usize| (0..exponent.min(64)).fold(1.0, |product, _| product * base);
    let builds = game.queue.len() + game.stars as usize;
    let boards = power(1.0 + f64::from(levels) / 5.0, cells).min(power(cells as f64, builds)) / 4.0;
    let items = (f64::from(game.stars) + 1.0) * (f64::from(game.bombs) + 1.0);
    let items = if cells <= MOST_PRICED_CELLS { items.min(30.0) } else { items };
    (boards * items * (game.queue.len() + 1) as f64 * cells as f64) as u64
}

/// `None` for a board of more than 512 cells.
pub(super) fn sweeper(game: &Game) -> Option<Box<dyn Sweep + '_>> {
    match game.board.size().area().div_ceil(CELLS_IN_WORD) {
        1 => Some(Box::new(Sweeper::<1>::new(game))),
        2..=4 => Some(Box::new(Sweeper::<4>::new(game))),
        5..=32 => Some(Box::new(Sweeper::<32>::new(game))),
        _ => None,
    }
}

fn floor(incumbent: &Incumbent<Game>) -> i64 {
    incumbent.value().unwrap_or(0)
}
