//! The part of the queue that an episode plays, and what it can tell from the counts of the buildings alone.

use hashbrown::HashMap;

use crate::Level;
use crate::board::mass;
use crate::search::arrival::{Arrival, UNIT};
use crate::search::params::rank as params;

/// Counts are followed to the start through this many tiles,
const OPENING_TILES: usize = 24;
/// with up to this many buildings at once, and this many items of each kind.
const MOST_BUILDINGS: u32 = 14;
const MOST_ITEMS: u32 = 6;
/// With more mass than this below it, in tiles of the level below, a building is in no hurry.
const AMPLE_STOCK: i64 = 6;
const STOCKS: usize = 256;

/// The buildings of each level, six bits a level.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Counts(u64);

impl Counts {
    pub fn of(counts: impl Fn(usize) -> u32) -> Self {
        (1..10).fold(Self(0), |all, level| all.plus(level, counts(level).min(60).into()))
    }

    fn get(self, level: usize) -> u32 {
        (self.0 >> (6 * level) & 63) as u32
    }

    fn plus(self, level: usize, more: i64) -> Self {
        Self(self.0.wrapping_add_signed(more << (6 * level)))
    }
}

/// How the mass of the buildings should fall with that of the tiles which are left to take back.
#[derive(Clone, Copy, Default)]
pub struct Pace {
    /// The mass that the buildings should have, and the cost of the square of any more.
    wanted: f64,
    weight: f64,
    /// The mass of the tiles that are left.
    pub most: i64,
}

impl Pace {
    #[inline(always)]
    pub fn cost(&self, mass: i64) -> i64 {
        let surplus = mass as f64 - self.wanted;
        (self.weight * surplus * surplus * if surplus < 0.0 { params::HASTE.get() } else { 1.0 }) as i64
    }
}

pub struct Stretch<'a> {
    tiles: &'a [Level],
    /// Of the goals, and of the average tile.
    goal_mass: i64,
    tile_mass: f64,
    /// For each point, and each level, the mass of the earlier tiles up to that level.
    masses: Vec<[i64; 10]>,
    /// The lowest level that stars make, and the most merges that a move sets off.
    high: usize,
    longest_chain: usize,
    openings: HashMap<(Counts, [u8; 3]), bool>,
    /// By level and stock: the point for which it is known, and the cost of starving by the arms that fit.
    starving: Vec<(usize, [i32; 5])>,
    pub work: u64,
}

impl<'a> Stretch<'a> {
    pub fn new(tiles: &'a [Level], goal_mass: i64, arrival: &Arrival, longest_chain: usize) -> Self {
        let running = tiles.iter().scan([0; 10], |masses, tile| {
            masses[tile.index()..].iter_mut().for_each(|sum| *sum += mass(tile.get()));
            Some(*masses)
        });
        let masses = std::iter::once([0; 10]).chain(running).collect();
        let starving = vec![(usize::MAX, [0; 5]); 10 * STOCKS];
        let (high, tile_mass) = (arrival.high.into(), arrival.tile_mass);
        Self {
            goal_mass,
            tile_mass,
            tiles,
            masses,
            high,
            longest_chain,
            openings: HashMap::new(),
            starving,
            work: tiles.len() as u64,
        }
    }

    /// With `placed` tiles left to take back.
    pub fn pace(&self, placed: usize) -> Pace {
        let (most, whole) = (self.masses[placed][9], self.masses[self.tiles.len()][9].max(1) as f64);
        let (tiles, efficiency) = (most as f64 / self.tile_mass, self.goal_mass as f64 / whole);
        // The first tiles have no buildings to go to waste with, so there is less waste near the start.
        let nearness = params::OPENING.get() / (params::OPENING.get() + tiles);
        let lack = (params::OPENING_EFFICIENCY.get() - efficiency).max(0.0);
        let wanted = most as f64 * (efficiency + lack * nearness * nearness * (1.0 - most as f64 / whole));
        let horizon = tiles + params::HORIZON.get();
        let weight = UNIT * params::PACE.get() * (1.0 + params::LAST_PACE.get() / horizon) / horizon;
        Pace { wanted, weight: weight / (self.tile_mass * self.tile_mass), most }
    }

    /// Going backward, each tile takes a building of its level off the board. The buildings below `level` weigh
    /// `stock`, and before they run out, one of `level` must be split by a tile at most as many levels below it as
    /// it has room for `arms`. The fewer such tiles come in time, the higher the risk, in 1,024ths.
    #[inline]
    pub fn starving(&mut self, placed: usize, level: usize, stock: i64, arms: usize) -> i64 {
        let step = 1 + AMPLE_STOCK * mass(level as u8 - 1) / STOCKS as i64;
        let steps = if step == 1 { stock } else { stock / step }.min(STOCKS as i64 - 1);
        let index = level * STOCKS + steps as usize;
        if self.starving[index].0 != placed {
            self.starving[index] = (placed, self.work_out_starving(placed, level, steps * step));
        }
        self.starving[index].1[arms].into()
    }

    fn work_out_starving(&mut self, placed: usize, level: usize, stock: i64) -> [i32; 5] {
        self.work += 10;
        let (now, earliest) = (&self.masses[placed], placed.saturating_sub(stock as usize + 64));
        let stock = (stock as f64 * params::STOCK_LASTS.get()) as i64;
        let lasts =
            self.masses[earliest..placed].partition_point(|then| now[level - 1] - then[level - 1] > stock);
        let then = &self.masses[(earliest + lasts).saturating_sub(1)];
        let (mut chances, mut ease) = (0.0, 1.0);
        std::array::from_fn(|arms| {
            if arms > 0 && arms < level {
                let tile = level - arms;
                let own = |masses: &[i64; 10]| masses[tile] - masses[tile - 1];
                chances += ease * ((own(now) - own(then)) / mass(tile as u8)) as f64;
                ease *= params::EASE_OF_AN_ARM.get();
            }
            let luck = 1.0 + params::LUCK.get() * chances;
            (1024.0 / (luck * luck)) as i32
        })
    }

    /// Whether the first `placed` tiles could leave buildings of these `counts`, wherever those stand.
    /// Far from the start the answer is yes.
    #[inline]
    pub fn may_leave(
        &mut self,
        placed: usize,
        counts: impl FnOnce() -> Counts,
        stars: u32,
        bombs: u32,
    ) -> bool {
        placed > OPENING_TILES || self.leaves(placed, counts(), stars.min(MOST_ITEMS), bombs.min(MOST_ITEMS))
    }

    fn leaves(&mut self, placed: usize, counts: Counts, stars: u32, bombs: u32) -> bool {
        self.work += 2;
        if placed == 0 {
            return counts == Counts::default();
        }
        let (mut below, mut buildings) = (0, 0);
        for level in 1..if stars > 0 { self.high } else { 10 } {
            below += i64::from(counts.get(level)) * mass(level as u8);
            buildings += counts.get(level);
            if below > self.masses[placed][level] || buildings > MOST_BUILDINGS {
                return false;
            }
        }
        let key = (counts, [placed as u8, stars as u8, bombs as u8]);
        if let Some(&known) = self.openings.get(&key) {
            return known;
        }
        self.work += 10;
        let by_star = |this: &mut Self, level: usize| {
            counts.get(level) > 0
                && this.leaves(placed, counts.plus(level, -1).plus(level - 1, 2), stars - 1, bombs)
        };
        let leaves = self.leaves_by_tile(placed, counts, stars, bombs)
            || stars > 0 && (self.high..10).any(|level| by_star(self, level));
        self.openings.insert(key, leaves);
        leaves
    }

    fn leaves_by_tile(&mut self, placed: usize, mut counts: Counts, stars: u32, bombs: u32) -> bool {
        let tile = self.tiles[placed - 1].index();
        for top in (tile..10).take(1 + self.longest_chain) {
            let wide = (tile..top).flat_map(|level| [1, 2].map(|more| counts.plus(level, more)));
            for before in std::iter::once(counts).chain(wide) {
                if before.get(top) > 0 && self.leaves(placed - 1, before.plus(top, -1), stars, bombs)
                    || bombs > 0 && top <= tile + 1 && self.leaves(placed - 1, before, stars, bombs - 1)
                {
                    return true;
                }
            }
            counts = counts.plus(top, 2);
        }
        false
    }
}
