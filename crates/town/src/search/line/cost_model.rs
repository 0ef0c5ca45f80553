//! What it costs to land a tile on a cell of a line, if the queue's tiles and the stars could be bought.
//!
//! A tile is bought, or made of three lower ones, and earns its points either way. One that is bought costs more
//! than one made in the open, the more so the rarer it is, since it can start a merge where there is no room.

use std::ops::Add;

use super::weights::{LineWeights, Weight};
use crate::board::TOP;
use crate::{Level, Points};

/// This many free cells on one side are as good as any number.
pub(super) const OPEN: usize = 8;

/// The cheapest way to land some tiles.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bill {
    /// What the tiles and stars cost, less what they earn.
    pub cost: f32,
    pub stars: f32,
    /// In tiles of level 1.
    pub mass: f32,
    /// The tiles that it takes from the queue, from level 1 up.
    pub bought: [f32; 9],
}

impl Bill {
    const NEVER: Self = Self { cost: 1e24, stars: 0.0, mass: 0.0, bought: [0.0; 9] };

    pub fn is_payable(&self) -> bool {
        self.cost < Self::NEVER.cost / 2.0
    }

    #[inline]
    pub fn or(self, other: Self) -> Self {
        if other.cost < self.cost { other } else { self }
    }
}

impl Add for Bill {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            cost: self.cost + other.cost,
            stars: self.stars + other.stars,
            mass: self.mass + other.mass,
            bought: std::array::from_fn(|index| self.bought[index] + other.bought[index]),
        }
    }
}

/// By the free cells to the left and to the right.
type ByRoom = [[Bill; OPEN + 1]; OPEN + 1];

#[derive(Clone, Copy, Debug)]
pub(super) struct Prices {
    /// Of the queue's tiles, for each tile of level 1 that they amount to.
    pub mass: f32,
    pub star: Option<f32>,
}

#[derive(Clone)]
pub(super) struct CostModel {
    pub prices: Prices,
    /// By level: a tile on a cell of its own.
    tiles: Vec<ByRoom>,
}

impl CostModel {
    pub const NODES: u64 = 600;

    /// For a queue that holds `counts` of each level.
    pub fn new(weights: &LineWeights, points: &Points, counts: &[u32; 10], prices: Prices) -> Self {
        let never = [[Bill::NEVER; OPEN + 1]; OPEN + 1];
        // A tile that goes on to merge cannot be made by a star, which would take the higher level.
        let (mut tiles, mut chained) = (vec![never], never);
        let (mut supply, mut mass, mut star) = (0.0, 1.0, Bill::NEVER);
        let mut usual = prices.mass;
        for level in Level::all() {
            let (lower, earned) = (&tiles[level.index() - 1], points.of(level) as f32);
            let in_the_open = make(lower, &chained, Bill::NEVER, [OPEN, OPEN])[0];
            if in_the_open.is_payable() {
                usual = in_the_open.cost;
            }
            let count = counts[level.index()] as f32;
            let premium = weights[Weight::Premium] * supply / (supply + 3.0 * count)
                + weights[Weight::Scarcity] * supply / (3.0 * count);
            let mut bought = Bill { cost: usual + premium * prices.mass * mass, mass, ..Bill::default() };
            bought.bought[level.index() - 1] = f32::from(supply > 0.0);
            let own_star =
                prices.star.map_or(Bill::NEVER, |cost| Bill { cost, stars: 1.0, ..Bill::default() });
            let bought = if count > 0.0 { bought } else { Bill::NEVER };
            let bought = if level == Level::LOWEST { bought.or(own_star) } else { bought };
            let earn = |bill: Bill| Bill { cost: (bill.cost - earned).min(Bill::NEVER.cost), ..bill };
            let (mut tile, mut link) = (never, never);
            for left in 0..=OPEN {
                for right in left..=OPEN {
                    let [own, linked] =
                        make(lower, &chained, star, [left, right]).map(|made| earn(made.or(bought)));
                    (tile[left][right], tile[right][left]) = (own, own);
                    (link[left][right], link[right][left]) = (linked, linked);
                }
            }
            tiles.push(tile);
            (chained, star, usual) = (link, earn(own_star), 3.0 * (usual - earned));
            (supply, mass) = (supply / 3.0 + count, 3.0 * mass);
        }
        Self { prices, tiles }
    }

    #[inline]
    pub fn bill(&self, level: u8, left: usize, right: usize) -> &Bill {
        &self.tiles[usize::from(level)][left.min(OPEN)][right.min(OPEN)]
    }

    /// The most that building a tile in the open gains, among those that are `allowed`.
    pub fn best_profit(&self, allowed: impl Fn(&Bill) -> bool) -> f32 {
        let bills = (1..=TOP).map(|level| self.bill(level, OPEN, OPEN)).filter(|bill| allowed(bill));
        bills.fold(-Bill::NEVER.cost, |best, bill| best.max(-bill.cost))
    }
}

/// The cheapest three tiles for a merge: on a cell of its own, and as part of a chain.
fn make(lower: &ByRoom, chained: &ByRoom, star: Bill, [left, right]: [usize; 2]) -> [Bill; 2] {
    let less = |room: usize, cells: usize| if room == OPEN { OPEN } else { room - cells };
    let more = |room: usize, cells: usize| OPEN.min(room + cells);
    let mut best = [Bill::NEVER; 2];
    let mut offer =
        |pair: Bill, third: Bill| best = [best[0].or(pair + third.or(star)), best[1].or(pair + third)];
    for (near, far) in [(left, right), (right, left)] {
        if near >= 2 {
            let outer_first = lower[less(near, 2)][more(far, 2)] + lower[0][more(far, 1)];
            let inner_first = lower[less(near, 1)][more(far, 1)] + lower[less(near, 2)][0];
            offer(outer_first.or(inner_first), chained[0][far]);
        }
        if near >= 1 && far >= 1 {
            offer(lower[less(near, 1)][more(far, 1)] + lower[1][less(far, 1)], chained[0][0]);
        }
    }
    best
}
