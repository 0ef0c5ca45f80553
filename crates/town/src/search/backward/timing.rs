//! Whether the buildings on the board will be split in time to give the queue its tiles back.
//!
//! Going backward, each tile of the queue takes a building of its level off the board. The low buildings
//! last for only so many tiles, and before they run out, a higher one must be split. That takes a tile at
//! most as many levels below it as it has room for arms. The fewer such tiles come in time, the more it costs.

use gridwright_base::Random;

use super::scale::scaled;
use super::target::Quota;
use crate::Level;
use crate::board::mass;
use crate::search::params::backward as params;

/// The weights whose best values differ most from game to game.
#[derive(Clone, Copy)]
pub(super) struct TimingWeights {
    /// How much a tile still counts for each further arm that it needs.
    longer_chain: f64,
    /// The reward for a split by a tile, where a star could have done it. Stars are then kept for droughts.
    thrift: f64,
    /// The share of its cost that a building keeps when a star could split it, but too few are left for all.
    dependence: f64,
}

impl TimingWeights {
    pub const USUAL: Self = Self { longer_chain: 0.4, thrift: 0.5, dependence: 0.02 };

    pub fn random(random: &mut Random) -> Self {
        Self {
            longer_chain: random.pick(&[0.25, 0.33, 0.4, 0.5]),
            thrift: random.pick(&[0.0, 1.0, 5.0, 5.0]),
            dependence: random.pick(&[0.0, 0.02, 0.1]),
        }
    }
}

/// What a building costs, by the number of arms that fit around it.
pub(super) type ByArms = [i64; 5];

/// The costs of one count of buildings at one point of the queue.
#[derive(Clone, Copy, Default)]
pub(super) struct TimingCost {
    /// By level, for the building that is split first, and for the others.
    pub first: [ByArms; 10],
    pub others: [ByArms; 10],
    /// What does not depend on where they stand.
    pub anywhere: i64,
}

pub(super) struct Timing {
    /// For each point of the queue, how many tiles of each level came before it.
    counts: Vec<[u32; 10]>,
    room: u32,
    starred_levels: Vec<usize>,
    weights: TimingWeights,
}

impl Timing {
    pub fn new(queue: &[Level], room: u32, quota: &Quota, weights: TimingWeights) -> Self {
        let running = queue.iter().scan([0; 10], |counts, level| {
            counts[level.index()] += 1;
            Some(*counts)
        });
        let starred_levels = (2..9).filter(|&level| quota.stars[level] > 0).collect();
        let counts: Vec<[u32; 10]> = std::iter::once([0; 10]).chain(running).collect();
        Self { counts, room, starred_levels, weights }
    }

    /// The costs when `placed` tiles remain to be taken back, and `buildings` stand, `loose` of them to be used.
    pub fn timing_cost(
        &self,
        placed: usize,
        buildings: &[u32; 10],
        loose: &[u32; 10],
        quota: &Quota,
    ) -> TimingCost {
        let density = f64::from(buildings[1..9].iter().sum::<u32>())
            / f64::from(self.room.saturating_sub(buildings[9]).max(1));
        let left_to_tiles = |&level: &usize| {
            let by_tiles = f64::from(quota.by_tiles(level));
            by_tiles * by_tiles / f64::from(quota.merges[level].max(1))
        };
        let unaided: f64 = self.starred_levels.iter().map(left_to_tiles).sum();
        let anywhere =
            scaled(params::CROWDING.get() * density * density * density + self.weights.thrift * unaided);
        let mut timing_cost = TimingCost { anywhere, ..TimingCost::default() };
        let mut stock = i64::from(loose[1]);
        for level in (2..10).filter(|&level| loose[level] > 0) {
            if quota.merges[level - 1] > 0 {
                timing_cost.first[level] = self.costs(placed, level, stock, 0, quota);
                if loose[level] > 1 {
                    timing_cost.others[level] =
                        self.costs(placed, level, stock + mass(level as u8), 1, quota);
                }
            }
            stock += mass(level as u8) * i64::from(loose[level]);
        }
        timing_cost
    }

    /// The cost of a building of `level`, when the lower ones weigh `stock`, and `ahead` of its own go first.
    fn costs(&self, placed: usize, level: usize, stock: i64, ahead: u32, quota: &Quota) -> ByArms {
        let now = &self.counts[placed];
        let demand = |since: &[u32; 10]| {
            (1..level).map(|lower| mass(lower as u8) * i64::from(now[lower] - since[lower])).sum::<i64>()
        };
        let earliest = placed.saturating_sub(stock as usize + 64);
        let lasts_from =
            earliest + self.counts[earliest..placed].partition_point(|since| demand(since) > stock);
        let since = &self.counts[lasts_from.saturating_sub(1)];
        // A star splits a building at any time, and leaves its parts to the queue.
        let split = (2..=level).rfind(|&part| quota.stars[part - 1] <= ahead).unwrap_or(2);
        let mut costs = [params::STARVING.get(); 5];
        let (mut chances, mut ease) = (0.0, 1.0);
        for (arms, cost) in costs.iter_mut().enumerate().skip(1) {
            if let Some(trigger) = split.checked_sub(arms) {
                chances += ease * f64::from(now[trigger] - since[trigger]);
            }
            let luck = 1.0 + params::LUCK.get() * chances / f64::from(1 + ahead);
            *cost /= luck * luck;
            ease *= self.weights.longer_chain;
        }
        if split < level {
            // Each star on the way counts, so that a hungry beam sets about taking them back.
            let by_stars = costs[4] * (1.0 + 0.5 * (level - split) as f64);
            let dependence = if quota.by_tiles(level - 1) > 0 { self.weights.dependence } else { 0.0 };
            costs[1..].iter_mut().for_each(|cost| *cost = by_stars + dependence * *cost);
        }
        costs.map(scaled)
    }
}
