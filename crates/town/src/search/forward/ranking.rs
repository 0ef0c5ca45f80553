//! What a beam weighs against the learned trouble of a board.

use gridwright_base::Random;

use crate::network::{Change, TROUBLE_ONE};
use crate::search::evaluation::Formula;
use crate::search::kit::doublings;
use crate::search::params::forward as params;
use crate::{Action, Game};

/// Prices, in units of trouble.
#[derive(Clone, Copy)]
pub(super) struct Ranking {
    /// Of each doubling of the points by which a position's ceiling trails the best.
    regret: i64,
    /// Of losing the whole ceiling, on top of that.
    ruin: i64,
    /// Of a building of each level that vanishes without need.
    waste: [i64; 10],
    /// Of a bomb: the fewer there are, the more.
    bomb: i64,
    /// One of the write-up's evaluations, which replaces all of this.
    pub formula: Option<Formula>,
}

fn trouble(amount: f64) -> i64 {
    (amount * f64::from(TROUBLE_ONE)) as i64
}

impl Ranking {
    /// The usual prices, or with a `shaker`, ones varied at random.
    pub fn new(game: &Game, formula: Option<Formula>, mut shaker: Option<&mut Random>) -> Self {
        let mut shaken = |price: f64| {
            price * shaker.as_mut().map_or(1.0, |random| random.pick(&[0.4, 0.7, 1.0, 1.5, 2.5]))
        };
        let mut waste = [0; 10];
        let mut worth = shaken(params::WASTE.get());
        for price in &mut waste[1..] {
            *price = trouble(worth);
            worth *= params::WASTE_GROWTH.get();
        }
        let scarcity = (game.queue.len() as f64 / f64::from(game.bombs.max(1)) / 10.0).sqrt();
        Self {
            regret: trouble(shaken(params::REGRET.get())),
            ruin: trouble(shaken(params::RUIN.get())),
            waste,
            bomb: trouble(shaken(params::BOMB.get()) * scarcity),
            formula,
        }
    }

    #[inline(always)]
    pub fn price(&self, action: Action, change: &Change) -> i64 {
        let item = if action == Action::Bomb { self.bomb } else { 0 };
        if change.cleared.len() == 2 * usize::from(change.top - change.built) {
            return item;
        }
        let waste = |level: u8| self.waste[usize::from(level)];
        let cleared: i64 = change.cleared.iter().map(|gone| waste(gone.level)).sum();
        item + cleared - 2 * (change.built..change.top).map(waste).sum::<i64>()
    }

    /// The price of a `ceiling` below the `best` of its layer.
    #[inline(always)]
    pub fn shortfall(&self, ceiling: i64, best: i64) -> i64 {
        if ceiling >= best {
            return 0;
        }
        let lost = (best - ceiling) as f64;
        (self.regret as f64 * doublings(1.0 + lost / 4.0) + self.ruin as f64 * lost / best.max(1) as f64)
            as i64
    }
}
