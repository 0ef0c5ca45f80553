//! The buildings that episodes make, and what each takes and earns.

use crate::board::{Earnings, Spot, TOP, mass};
use crate::search::backward::difficulty::MOST_STARRED;
use crate::search::params::episodes as params;

/// A level, and how many of the levels below it are merged by stars alone.
#[derive(Clone, Copy, Debug)]
pub(super) struct Kind {
    pub level: u8,
    pub starred: u8,
    /// About what it earns with all of its parts, and how many tiles of the queue those take.
    pub points: f64,
    pub tiles: f64,
    pub bomb_cost: f64,
    /// The most difficulty for each tile that is thought to be playable. Failures lower it.
    pub limit: f64,
}

impl Kind {
    /// Those worth an episode with a queue of these `tiles` by level: the highest first, then the fewest stars.
    pub fn all(tiles: &[u32; 10], stars: u32, earnings: &Earnings) -> Vec<Self> {
        let mass_up_to = |level: u8| {
            (1..=level).map(|own| f64::from(tiles[usize::from(own)]) * mass(own) as f64).sum::<f64>()
        };
        let (length, mut kinds) = (f64::from(tiles.iter().sum::<u32>()), Vec::new());
        let own = |level: u8| earnings.of_chain(level, level) as f64;
        let mut with_parts = 0.0;
        for part in 1..=TOP {
            with_parts = own(part) + 3.0 * with_parts * mass_up_to(part - 1) / mass_up_to(part).max(1.0);
            let (mut points, mut tiles) = (with_parts, mass(part) as f64 * length / mass_up_to(TOP).max(1.0));
            for (starred, level) in (0..=MOST_STARRED as u8).zip(part..=TOP).filter(|_| part > 1) {
                let bomb_cost = earnings.bomb_cost(level) as f64;
                kinds.push(Self { level, starred, points, tiles, bomb_cost, limit: params::HARDEST.get() });
                (points, tiles) = (2.0 * points + own(level) + own(TOP.min(level + 1)), 2.0 * tiles);
            }
        }
        kinds.retain(|kind| {
            kind.stars() <= stars && (params::FEWEST_TILES.get()..=length).contains(&kind.tiles)
        });
        kinds.sort_by_key(|kind| (TOP - kind.level, kind.starred));
        kinds
    }

    pub fn stars(&self) -> u32 {
        (1 << self.starred) - 1
    }

    /// The level of its highest parts that tiles must make.
    pub fn part(&self) -> u8 {
        self.level - self.starred
    }

    pub fn mass(&self) -> i64 {
        mass(self.part()) << self.starred
    }

    /// How many tiles it takes, with those that go to waste while it waits for the rare ones.
    pub fn tiles_with_waste(&self, difficulty: u32) -> f64 {
        (self.tiles * (1.0 + params::LEAST_WASTE.get())).max(f64::from(difficulty) / params::EASY.get())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Goal {
    pub spot: Spot,
    /// An index into the kinds.
    pub kind: usize,
    /// Whether it is bombed as soon as it stands, to make room for the next.
    pub is_bombed: bool,
}
