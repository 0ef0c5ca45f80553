//! A bound for tiny boards with many items: let stars and bombs be bought, without limit, at a price.
//!
//! The priced game has one value for each board and place in the queue, not one for each number of stars
//! and bombs as well. A real plan is a plan of the priced game, so it scores at most the best of those plus
//! the price of the items in hand. This holds for any prices (Lagrangian relaxation). The bound is convex
//! in them, and cutting a polygon through its centre finds the best.
//!
//! Each number of tiles that a plan may build gets prices of its own. Otherwise a game that is short of
//! bombs would be bounded by a blend of stopping at once and never stopping, which no plan comes near.

use gridwright_base::Budget;

use super::cutting_plane::Polygon;
use super::graph::{Edge, Edges};
use crate::Game;

pub(super) const MOST_ORACLE_CALLS: usize = 96;
/// The search ends when no prices could lower the bound by one part in this many.
const PRECISION: i64 = 1 << 19;
/// Stars that still gain after this many rounds are taken to gain for ever.
pub(super) const MOST_ROUNDS: usize = 40;
pub(super) const EDGES_IN_NODE: usize = 16;
/// The value of what cannot be reached. Anything below half of it counts as such.
pub(super) const IMPOSSIBLE: i64 = i64::MIN / 2;

/// For a star and for a bomb.
pub(super) type Price = [i64; 2];

pub(super) fn worth(items: [u32; 2], price: Price) -> i64 {
    i64::from(items[0]) * price[0] + i64::from(items[1]) * price[1]
}

/// The best play up to some point of the priced game.
#[derive(Clone, Copy)]
struct PricedPlay {
    profit: i64,
    bought: [u32; 2],
}

impl PricedPlay {
    const NONE: Self = Self { profit: IMPOSSIBLE, bought: [0; 2] };

    /// Follows each of `edges`, buying `stars` for it, and says whether that improved any of `row`.
    #[inline]
    fn extend(self, edges: &[Edge], stars: u32, price: Price, row: &mut [Self]) -> Option<usize> {
        let mut improved = None;
        for edge in edges.iter().filter(|_| self.profit > IMPOSSIBLE) {
            let (to, profit) =
                (edge.to as usize, self.profit + edge.points - worth([stars, edge.bombs], price));
            if profit > row[to].profit {
                row[to] = Self { profit, bought: [self.bought[0] + stars, self.bought[1] + edge.bombs] };
                improved = Some(to);
            }
        }
        improved
    }
}

/// What one price has shown.
enum OracleAnswer {
    /// The best play for each number of tiles built.
    Plays(Vec<PricedPlay>),
    /// Buying items in this proportion pays without end.
    Endless([f64; 2]),
}

pub(super) struct LagrangianDual {
    held: [u32; 2],
    answers: Vec<(Price, OracleAnswer)>,
    /// For each number of tiles built, the least bound and the price that gave it.
    pub endings: Vec<(i64, Price)>,
}

impl LagrangianDual {
    /// `None` if the budget ends before any price gives a bound.
    pub fn study(game: &Game, edges: &[Edges; 10], budget: &mut Budget) -> Option<Self> {
        let endings = vec![(i64::MAX, [0; 2]); game.queue.len() + 1];
        let mut dual = Self { held: [game.stars, game.bombs], answers: Vec::new(), endings };
        let dearest = 4.0 * (1 + edges.iter().map(Edges::most_points).max()?.max(0)) as f64;
        while dual.answers.len() < MOST_ORACLE_CALLS
            && let Some(price) = dual.next_price(dearest)
            && let Some(answer) = oracle(game, edges, price, budget)
        {
            if let OracleAnswer::Plays(plays) = &answer {
                for (ending, play) in dual.endings.iter_mut().zip(plays) {
                    *ending = (play.profit + worth(dual.held, price), price).min(*ending);
                }
            }
            dual.answers.push((price, answer));
        }
        dual.answers.clear();
        (dual.highest().0 < i64::MAX).then_some(dual)
    }

    /// The bound on the whole game, and its price.
    pub fn highest(&self) -> (i64, Price) {
        self.endings[self.highest_ending()]
    }

    fn highest_ending(&self) -> usize {
        (0..self.endings.len()).max_by_key(|&tiles| self.endings[tiles].0).unwrap_or(0)
    }

    /// The centre of the prices that might lower the highest bound: those at which no play seen so far
    /// would reach it.
    fn next_price(&self, dearest: f64) -> Option<Price> {
        let tiles = self.highest_ending();
        let aim = self.endings[tiles].0 - self.endings[tiles].0 / PRECISION - 1;
        let mut polygon = Polygon::square(dearest);
        for (price, answer) in &self.answers {
            let point = price.map(|price| price as f64);
            match answer {
                OracleAnswer::Endless(bought) => polygon.cut(point, bought.map(|bought| -bought), 0.0),
                OracleAnswer::Plays(plays) => {
                    let PricedPlay { profit, bought } = plays[tiles];
                    let slope = [0, 1].map(|item| f64::from(self.held[item]) - f64::from(bought[item]));
                    polygon.cut(point, slope, (aim - profit - worth(self.held, *price)) as f64);
                }
            }
        }
        let price = polygon.centre()?.map(|price| price.ceil() as i64);
        self.answers.iter().all(|(tried, _)| *tried != price).then_some(price)
    }
}

/// Plays the priced game forwards. `None` if the budget ends first.
fn oracle(game: &Game, edges: &[Edges; 10], price: Price, budget: &mut Budget) -> Option<OracleAnswer> {
    let mut row = vec![PricedPlay::NONE; edges[0].boards()];
    let mut next = row.clone();
    row[0] = PricedPlay { profit: 0, bought: [0; 2] };
    let mut plays = Vec::new();
    for placed in 0..=game.queue.len() {
        if let Some(bought) = buy_stars(&edges[0], price, &mut row, budget)? {
            return Some(OracleAnswer::Endless(bought));
        }
        plays.push(*row.iter().max_by_key(|play| play.profit)?);
        if let Some(tiles) = game.queue.get(placed).map(|level| &edges[level.index()]) {
            for (board, play) in row.iter_mut().enumerate() {
                std::mem::replace(play, PricedPlay::NONE).extend(tiles.from(board), 0, price, &mut next);
            }
            std::mem::swap(&mut row, &mut next);
            budget.spend((tiles.len() / EDGES_IN_NODE) as u64);
        }
    }
    Some(OracleAnswer::Plays(plays))
}

/// Plays stars while they pay. If they never stop paying, returns the items that a while of it takes.
fn buy_stars(
    stars: &Edges,
    price: Price,
    row: &mut [PricedPlay],
    budget: &mut Budget,
) -> Option<Option<[f64; 2]>> {
    let mut halfway = Vec::new();
    for round in 0.. {
        let improved =
            (0..row.len()).filter_map(|board| row[board].extend(stars.from(board), 1, price, row)).max();
        budget.spend(1 + (stars.len() / EDGES_IN_NODE) as u64).then_some(())?;
        let Some(board) = improved else { break };
        if round == MOST_ROUNDS / 2 {
            halfway = row.to_vec();
        } else if round == MOST_ROUNDS {
            let since =
                |item: usize| f64::from(row[board].bought[item].saturating_sub(halfway[board].bought[item]));
            return Some(Some([since(0), since(1)]));
        }
    }
    Some(None)
}
