//! The arrival cost of a whole board, level by level from the top.
//!
//! A building has the higher ones in its way, but not the lower, which are taken back first. Of those of one
//! level, the one that is easiest with all others in the way was made last.

use super::plot::{Cells, Plot, each};
use crate::board::hash::mix;
use crate::board::mass;
use crate::search::arrival::{Arrival, Designs, IMPOSSIBLE, with_stars};

/// The size of each cache, as a power of two.
const CACHE_BITS: u32 = 13;
/// Of more low buildings of one level, the first are taken in the order of their cells.
const MOST_ORDERED: u32 = 3;
const ARM_BITS: usize = 3;

/// The empty cells, then the buildings of each level.
pub type Layout = [Cells; 10];

/// The sum over the buildings from some level up.
#[derive(Clone, Copy, Default)]
pub struct Account {
    pub cost: i64,
    /// Of the tiles that they take.
    pub mass: i64,
    pub taken: Cells,
    pub hash: u64,
    /// The hash of the high buildings alone.
    pub high_hash: u64,
    arms: u32,
}

impl Account {
    /// How many arms fit around the building of `level` that was made last.
    #[inline]
    pub fn arms(&self, level: usize) -> usize {
        (self.arms >> (ARM_BITS * level)) as usize % (1 << ARM_BITS)
    }
}

pub struct Ranker<'a> {
    plot: &'a Plot,
    pub arrival: &'a mut Arrival,
    pub high: usize,
    /// A key, and its cost with the arms that fit in the lowest bits.
    low_cache: Vec<(u64, u32)>,
    high_cache: Vec<Account>,
    /// In lookups.
    pub work: u64,
}

impl<'a> Ranker<'a> {
    pub fn new(plot: &'a Plot, arrival: &'a mut Arrival) -> Self {
        let (low_cache, high_cache) =
            (vec![(0, 0); 1 << CACHE_BITS], vec![Account::default(); 1 << CACHE_BITS]);
        Self { plot, high: arrival.high.into(), arrival, low_cache, high_cache, work: 1 << CACHE_BITS }
    }

    /// Adds the `buildings` of a low `level` to the account of those above.
    #[inline(always)]
    pub fn with_low(&mut self, mut account: Account, level: usize, buildings: Cells) -> Account {
        account.hash = mix(account.hash, buildings);
        if buildings == 0 {
            return account;
        }
        account.taken |= buildings;
        account.mass += mass(level as u8) * i64::from(buildings.count_ones());
        let (mut left, mut taken, mut first_arms) = (buildings, account.taken, None);
        while left != 0 && level > 1 {
            let choice = if left.count_ones() > MOST_ORDERED { left & left.wrapping_neg() } else { left };
            let easiest = each(choice)
                .map(|cell| u64::from(self.packed(cell, level, taken)) << 6 | cell as u64)
                .min()
                .unwrap_or(0);
            let (packed, cell) = (easiest >> 6, easiest % 64);
            account.cost += (packed >> ARM_BITS) as i64;
            account.arms |= *first_arms.get_or_insert(packed as u32 % (1 << ARM_BITS)) << (ARM_BITS * level);
            (left, taken) = (left ^ 1 << cell, taken ^ 1 << cell);
        }
        account
    }

    /// The cost of one building of a low `level`.
    #[inline(always)]
    pub fn of_one(&mut self, cell: usize, level: usize, taken: Cells) -> i64 {
        (self.packed(cell, level, taken) >> ARM_BITS).into()
    }

    #[inline(always)]
    fn packed(&mut self, cell: usize, level: usize, taken: Cells) -> u32 {
        self.work += 1;
        let key = mix(
            taken & self.plot.cells[cell].near,
            ((cell * 16 + level) as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93),
        );
        let index = (key >> (64 - CACHE_BITS)) as usize;
        if self.low_cache[index].0 != key {
            self.low_cache[index] = (key, self.look_up(cell, level, taken));
        }
        self.low_cache[index].1
    }

    #[inline(never)]
    fn look_up(&mut self, cell: usize, level: usize, taken: Cells) -> u32 {
        self.work += 6;
        let (site, taken) = (self.plot.cells[cell].site, self.plot.cells[cell].taken(taken));
        self.arrival.cost(site, level as u8, taken) << ARM_BITS | self.arrival.arms(site, taken)
    }

    /// The account of the high buildings, if they share `stars`.
    #[inline(always)]
    pub fn of_high(&mut self, layout: &Layout, stars: u32) -> Account {
        self.work += 3;
        let hash = layout[self.high..].iter().fold(mix(stars.into(), 1), |hash, &cells| mix(hash, cells));
        let index = (hash >> (64 - CACHE_BITS)) as usize;
        if self.high_cache[index].hash != hash {
            self.high_cache[index] =
                Account { hash, high_hash: hash, ..self.work_out_high(layout, stars as usize) };
        }
        self.high_cache[index]
    }

    #[inline(never)]
    fn work_out_high(&mut self, layout: &Layout, stars: usize) -> Account {
        let (mut all, mut account) = (Designs::NOTHING, Account::default());
        for level in (self.high..10).rev() {
            account.taken |= layout[level];
            let (mut left, mut taken) = (layout[level], account.taken);
            while left != 0 {
                let (plot, share) = (self.plot, stars / left.count_ones() as usize);
                let ease = |&cell: &usize| {
                    self.work += 4;
                    let designs = self.arrival.designs(
                        plot.cells[cell].site,
                        level as u8,
                        plot.cells[cell].taken(taken),
                    );
                    (with_stars(designs, share), with_stars(designs, stars))
                };
                let cell =
                    if left.is_power_of_two() { each(left).next() } else { each(left).min_by_key(ease) }
                        .unwrap_or(0);
                let (site, near) = (plot.cells[cell].site, plot.cells[cell].taken(taken));
                if left == layout[level] {
                    account.arms |= self.arrival.arms(site, near) << (ARM_BITS * level);
                }
                all = Designs::of_both(all.all(), self.arrival.designs(site, level as u8, near), stars);
                (left, taken) = (left ^ 1 << cell, taken ^ 1 << cell);
                self.work += 5;
            }
        }
        let (cost, mass) =
            self.arrival.cost_and_mass(with_stars(all.all(), stars)).unwrap_or((IMPOSSIBLE, 0));
        Account { cost: cost.into(), mass, ..account }
    }
}
