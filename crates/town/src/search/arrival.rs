//! The *arrival cost*: how hard it is to bring a level onto a cell, given which cells near it are taken.
//!
//! Either a tile of that level comes, or the level below arrives on an *arm* of two cells and then on the
//! cell itself, perhaps as a star. Waiting for a tile is dear if its level is rare, and if there is little room
//! for the tiles that come first. Chains of merges and the places of stars all follow from that recursion.
//!
//! It is memoised on a cell's twelve nearest cells. It sees all walls, but takes the cells beyond those twelve
//! to be free of anything else, so it is a guide and no proof.

use std::ops::Range;

use hashbrown::HashMap;

use crate::Level;
use crate::board::hash::mix;
use crate::board::{EMPTY, PaddedBoard, Spot, TOP, mass};
use crate::search::params::arrival as params;

/// The cells within two steps of an open cell. A cell among walls sees further instead.
pub const NEAR: usize = 12;
/// The most stars that are planned for. They make a level 9 from sixteen tiles of level 5.
pub const MOST_STARS: usize = 15;
pub const IMPOSSIBLE: u32 = 1 << 28;
/// Costs are whole numbers, this many to the unit in which `params` gives them.
pub const UNIT: f64 = 64.0;
/// Cells share their tables if this many cells around them, and those as near, lie alike.
const LIKENESS: usize = 2 * NEAR;
const DESIGNS: u8 = 10;
const MASS_BITS: u32 = 20;
const LOOKUPS_IN_NODE: u64 = 10;

/// Which of a site's near cells are taken, a bit each.
pub type Taken = u16;

/// The cost of a design and the mass of its tiles, in one word that adds and compares as the two would.
/// Designs compare by their cost with a price for their mass.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Design(u64);

impl Design {
    const NONE: Self = Self((IMPOSSIBLE as u64) << MASS_BITS);
}

/// The easiest designs for some buildings, by the most stars that they may take, as far as stars are of use.
#[derive(Clone, Copy)]
pub struct Designs {
    by_stars: [Design; MOST_STARS + 1],
    length: usize,
}

impl Designs {
    pub const NOTHING: Self = Self { by_stars: [Design(0); MOST_STARS + 1], length: 1 };

    /// For the buildings of both, which share up to `stars`.
    #[inline(always)]
    pub fn of_both(one: &[Design], other: &[Design], stars: usize) -> Self {
        let length = (one.len() + other.len() - 1).min(1 + stars.min(MOST_STARS));
        let mut both = Self { by_stars: [Design::NONE; MOST_STARS + 1], length };
        improve(&mut both.by_stars[..length], one, other);
        both
    }

    pub fn all(&self) -> &[Design] {
        &self.by_stars[..self.length]
    }
}

/// Takes into `best` each easier way to make the buildings of both `one` and `other`.
#[inline(always)]
fn improve(best: &mut [Design], one: &[Design], other: &[Design]) {
    for (stars, own) in one.iter().enumerate().take(best.len()) {
        for (best, theirs) in best[stars..].iter_mut().zip(other) {
            *best = Design(best.0.min(own.0 + theirs.0));
        }
    }
}

/// The easiest of `designs` that takes at most `stars`.
#[inline]
pub fn with_stars(designs: &[Design], stars: usize) -> Design {
    designs[stars.min(designs.len() - 1)]
}

/// A cell, and all that stand likewise among the walls.
struct Site {
    spot: Spot,
    /// The offsets of the near cells, the nearest first.
    near: Vec<isize>,
    /// The pairs of near cells that merge with this one.
    arms: Vec<[u8; 2]>,
    /// For each near cell, its site, and what each half of a [`Taken`] is as seen from there.
    views: Vec<(SiteIndex, [[Taken; 1 << (NEAR / 2)]; 2])>,
    /// Each holds, by what is taken, 1 more than a value, or 0 until that is known. Table 0 is of the arms that fit,
    /// table `level` of its cost, and table `DESIGNS + level` of the index of its first design.
    tables: [Vec<u32>; 2 * DESIGNS as usize],
}

pub type SiteIndex = u32;

pub struct Arrival {
    /// Only its walls count.
    board: PaddedBoard,
    /// The levels from here up are *high*: the queue holds next to none, and stars are planned for them.
    pub high: u8,
    /// The mass of the queue's average tile.
    pub tile_mass: f64,
    /// By level, what a tile costs where there is ample room, and the mean of that over the queue.
    scarcities: [f64; 10],
    natural_cost: f64,
    /// The least that any design costs for each unit of its mass, which says nothing of its room.
    least_cost: f64,
    memory: u64,
    stars: usize,
    mass_price: f64,
    /// The cost of waiting for a tile, by its level and the number of near cells that are free.
    waits: [[u32; NEAR + 1]; 10],
    site_by_spot: Vec<Option<SiteIndex>>,
    site_by_walls: HashMap<u64, SiteIndex>,
    sites: Vec<Site>,
    designs: Vec<Design>,
    lookups: u64,
    table_bytes: usize,
    /// The nodes spent with its help, and the entries of its tables.
    used: u64,
    entries: u64,
}

impl Arrival {
    /// For a queue that holds `tiles` of each level. Every building of `board` is a wall.
    pub fn new(board: PaddedBoard, tiles: &[u32; 10], stars: u32, memory: u64) -> Self {
        let mass_of = |level: u8| f64::from(tiles[usize::from(level)]) * mass(level) as f64;
        let (count, total) = (f64::from(tiles.iter().sum::<u32>()), (1..=TOP).map(mass_of).sum::<f64>());
        let is_supplied = |&level: &u8| mass_of(level) > params::LEAST_SUPPLY.get() * total;
        let tile_mass = total.max(1.0) / count.max(1.0);
        let mut waits = [[IMPOSSIBLE; NEAR + 1]; 10];
        let (mut scarcities, mut natural_cost) = ([0.0; 10], params::LEAST_NATURAL_COST.get());
        let mut least_cost = f64::MAX;
        for level in (1..=TOP).filter(|&level| mass_of(level) > 0.0) {
            let wait = count / f64::from(tiles[usize::from(level)]) - params::OWN_TURN.get();
            // If all of a design had to be made of this level or higher ones, the lower tiles would go to waste.
            let waste = total / (level..=TOP).map(mass_of).sum::<f64>() - 1.0;
            let scarcity = params::SCARCITY.get() * waste * mass(level) as f64 / tile_mass
                + params::WAIT.get() * wait * wait / (wait + params::SHORT_WAIT.get());
            natural_cost += scarcity * f64::from(tiles[usize::from(level)]) / count;
            scarcities[usize::from(level)] = scarcity;
            least_cost = least_cost.min(scarcity / mass(level) as f64);
            let mut cramp = params::CRAMP.get() * wait;
            for cost in &mut waits[usize::from(level)] {
                *cost = ((UNIT * (scarcity + cramp)) as u32).min(IMPOSSIBLE >> 8);
                cramp *= params::RELIEF.get();
            }
        }
        Self {
            site_by_spot: vec![None; board.levels().len()],
            board,
            high: (2..TOP).rfind(is_supplied).unwrap_or(2) + 1,
            tile_mass,
            scarcities,
            natural_cost,
            least_cost: params::UNAVOIDABLE.get() * least_cost,
            memory,
            stars: MOST_STARS.min(stars as usize),
            mass_price: UNIT * params::MASS.get() / tile_mass,
            waits,
            site_by_walls: HashMap::new(),
            sites: Vec::new(),
            designs: vec![Design::NONE; MOST_STARS + 1],
            lookups: 0,
            table_bytes: 0,
            used: 0,
            entries: 0,
        }
    }

    /// The nodes of work done since the last call.
    pub fn take_nodes(&mut self) -> u64 {
        std::mem::take(&mut self.lookups) / LOOKUPS_IN_NODE
    }

    /// Whether all of its walls stand on `board`.
    pub fn suits(&self, board: &PaddedBoard) -> bool {
        self.board.levels().iter().zip(board.levels()).all(|(&then, &now)| then == EMPTY || now != EMPTY)
    }

    /// Hears of `nodes` that were spent with its help.
    pub fn note_use(&mut self, nodes: u64) {
        self.used += nodes;
    }

    /// Whether `board` has other walls, and the tables have served for much longer than they took to fill.
    pub fn is_outdated(&self, board: &PaddedBoard) -> bool {
        self.used > params::NODES_AN_ENTRY_SERVES.get() * self.entries
            && self.board.levels() != board.levels()
    }

    /// How many times more of the scarce levels the queue has, on average, than these `tiles`.
    pub fn drought(&self, tiles: &[Level]) -> f64 {
        let scarcity =
            tiles.iter().map(|tile| self.scarcities[tile.index()]).sum::<f64>() / tiles.len().max(1) as f64;
        self.natural_cost / (params::LEAST_NATURAL_COST.get() + scarcity)
    }

    /// Whether it has used up its memory. All that it does not know yet is then impossible.
    pub fn is_full(&self) -> bool {
        self.bytes() > self.memory
    }

    pub fn bytes(&self) -> u64 {
        let views = NEAR * size_of::<(SiteIndex, [[Taken; 1 << (NEAR / 2)]; 2])>();
        (self.table_bytes + self.designs.capacity() * size_of::<Design>() + self.sites.len() * views) as u64
    }

    /// The near cells of `spot`, which is no wall, in the order of their bits in a [`Taken`].
    pub fn near(&mut self, spot: Spot) -> impl Iterator<Item = Spot> {
        let site = self.site(spot);
        self.sites[site as usize].near.iter().map(move |&offset| spot.wrapping_add_signed(offset))
    }

    /// `None` if there is no such design.
    pub fn cost_and_mass(&self, design: Design) -> Option<(u32, i64)> {
        let mass = design.0 & ((1 << MASS_BITS) - 1);
        let cost = ((design.0 >> MASS_BITS) as u32).saturating_sub((self.mass_price * mass as f64) as u32);
        (design < Design::NONE).then_some((cost, mass as i64))
    }

    /// The cost and the mass of `level` on `spot` of `board`, with at most `stars`.
    pub fn cost_on(
        &mut self,
        board: &PaddedBoard,
        spot: Spot,
        level: u8,
        stars: usize,
    ) -> Option<(u32, i64)> {
        let taken =
            self.near(spot).zip(0..).map(|(near, bit)| Taken::from(board.level(near) != EMPTY) << bit).sum();
        let site = self.site(spot);
        let design = with_stars(self.designs(site, level, taken), stars);
        self.lookups += 10;
        self.cost_and_mass(design)
    }

    /// As [`Self::cost_on`], with the hardness in place of the cost.
    pub fn on_board(
        &mut self,
        board: &PaddedBoard,
        spot: Spot,
        level: u8,
        stars: usize,
    ) -> Option<(f64, i64)> {
        self.cost_on(board, spot, level, stars).map(|(cost, mass)| (self.hardness(cost, mass), mass))
    }

    /// It is about 1 for a design that takes the levels in just the mix that the queue has, and has ample room.
    pub fn hardness(&self, cost: u32, mass: i64) -> f64 {
        (f64::from(cost) / (UNIT * mass as f64) - self.least_cost).max(0.0) * self.tile_mass
            / self.natural_cost
    }

    /// How many arms fit around a cell at once, and so how many merges a tile there can set off.
    pub fn arms(&mut self, site: SiteIndex, taken: Taken) -> u32 {
        self.memoised(site, 0, taken, |this| {
            let arms = (0..this.sites[site as usize].arms.len()).map(|arm| this.arm(site, arm).1);
            let free: Vec<Taken> = arms.filter(|arm| arm & taken == 0).collect();
            free.into_iter().map(|arm| 1 + this.arms(site, taken | arm)).max().unwrap_or(0)
        })
    }

    /// The cost of `level` without stars.
    #[inline]
    pub fn cost(&mut self, site: SiteIndex, level: u8, taken: Taken) -> u32 {
        if level == 1 {
            return self.wait(site, level, taken);
        }
        self.memoised(site, level, taken, |this| {
            let mut best = this.wait(site, level, taken);
            let mut alone = [None; NEAR];
            for arm in 0..this.sites[site as usize].arms.len() {
                let (cells, arm) = this.arm(site, arm);
                if taken & arm != 0 {
                    continue;
                }
                let last = this.cost(site, level - 1, taken | arm);
                let mut on = |cell: usize, taken: Taken| {
                    let (there, taken) = this.seen_from(site, cell, taken);
                    this.cost(there, level - 1, taken)
                };
                if last < best {
                    let [one, other] = cells.map(|cell| *alone[cell].get_or_insert_with(|| on(cell, taken)));
                    if last + one + other < best {
                        let second = (one + on(cells[1], taken | 1 << cells[0]))
                            .min(other + on(cells[0], taken | 1 << cells[1]));
                        best = best.min(last + second);
                    }
                }
            }
            best
        })
    }

    pub fn designs(&mut self, site: SiteIndex, level: u8, taken: Taken) -> &[Design] {
        let found = self.find_designs(site, level, taken);
        &self.designs[found]
    }

    /// How many numbers of stars, from none up, give different designs for `level`.
    pub fn choices(&self, level: u8) -> usize {
        (1 << (level + 1).saturating_sub(self.high)).min(self.stars + 1)
    }

    #[inline]
    fn find_designs(&mut self, site: SiteIndex, level: u8, taken: Taken) -> Range<usize> {
        let first = self.memoised(site, DESIGNS + level, taken, |this| {
            let designs = this.work_out_designs(site, level, taken);
            this.designs.extend(designs.all());
            (this.designs.len() - designs.length) as u32
        }) as usize;
        first..first + self.choices(level)
    }

    fn work_out_designs(&mut self, site: SiteIndex, level: u8, taken: Taken) -> Designs {
        let plain =
            if level < self.high { self.cost(site, level, taken) } else { self.wait(site, level, taken) };
        let priced = u64::from(plain) + (self.mass_price * mass(level) as f64) as u64;
        let plain = Design(priced << MASS_BITS | mass(level) as u64).min(Design::NONE);
        let (mut by_stars, length) = ([plain; MOST_STARS + 1], self.choices(level));
        for arm in 0..if level < self.high { 0 } else { self.sites[site as usize].arms.len() } {
            let (cells, arm) = self.arm(site, arm);
            if taken & arm != 0 {
                continue;
            }
            let last = self.find_designs(site, level - 1, taken | arm);
            let mut pair = [Design::NONE; MOST_STARS + 1];
            let pair = &mut pair[..length.min(2 * last.len() - 1)];
            for [first, second] in [cells, [cells[1], cells[0]]] {
                let (there, seen) = self.seen_from(site, first, taken);
                let one = self.find_designs(there, level - 1, seen);
                let (there, seen) = self.seen_from(site, second, taken | 1 << first);
                let other = self.find_designs(there, level - 1, seen);
                improve(pair, &self.designs[one], &self.designs[other]);
            }
            improve(&mut by_stars[1..length], pair, &[Design(0)]);
            improve(&mut by_stars[..length], pair, &self.designs[last]);
            self.lookups += 4 + (length * length / 4) as u64;
        }
        (1..length).for_each(|stars| by_stars[stars] = by_stars[stars].min(by_stars[stars - 1]));
        Designs { by_stars, length }
    }

    #[inline(always)]
    fn memoised(
        &mut self,
        site: SiteIndex,
        table: u8,
        taken: Taken,
        work_out: impl FnOnce(&mut Self) -> u32,
    ) -> u32 {
        self.lookups += 1;
        match self.sites[site as usize].tables[usize::from(table)].get(usize::from(taken)) {
            Some(&known @ 1..) => known - 1,
            _ => self.memoise(site, table, taken, work_out),
        }
    }

    #[inline(never)]
    fn memoise(
        &mut self,
        site: SiteIndex,
        table: u8,
        taken: Taken,
        work_out: impl FnOnce(&mut Self) -> u32,
    ) -> u32 {
        if self.is_full() {
            return if (1..DESIGNS).contains(&table) { IMPOSSIBLE } else { 0 };
        }
        self.look_around(site);
        let value = work_out(self);
        let Site { near, tables, .. } = &mut self.sites[site as usize];
        let table = &mut tables[usize::from(table)];
        if table.is_empty() {
            *table = vec![0; 1 << near.len()];
            self.table_bytes += size_of_val(&table[..]);
            self.lookups += table.len() as u64 / 4;
        }
        table[usize::from(taken)] = value + 1;
        self.lookups += 30;
        self.entries += 1;
        value
    }

    fn wait(&self, site: SiteIndex, level: u8, taken: Taken) -> u32 {
        self.waits[usize::from(level)][self.sites[site as usize].near.len() - taken.count_ones() as usize]
    }

    /// The two near cells of an arm, and their bits.
    #[inline]
    fn arm(&self, site: SiteIndex, arm: usize) -> ([usize; 2], Taken) {
        let cells = self.sites[site as usize].arms[arm].map(usize::from);
        (cells, 1 << cells[0] | 1 << cells[1])
    }

    /// The site of a near `cell`, and `taken` in its terms.
    #[inline]
    fn seen_from(&self, site: SiteIndex, cell: usize, taken: Taken) -> (SiteIndex, Taken) {
        let (there, [low, high]) = &self.sites[site as usize].views[cell];
        (*there, low[usize::from(taken) % low.len()] | high[usize::from(taken) / low.len() % high.len()])
    }

    fn look_around(&mut self, site: SiteIndex) {
        if !self.sites[site as usize].views.is_empty() {
            return;
        }
        let near: Vec<Spot> = self.near(self.sites[site as usize].spot).collect();
        for &spot in &near {
            let from_there: Vec<Spot> = self.near(spot).collect();
            let bit =
                |near: &Spot| from_there.iter().position(|other| other == near).map_or(0, |bit| 1 << bit);
            let bits: Vec<Taken> = near.iter().map(bit).collect();
            let halves = [0, NEAR / 2].map(|skipped| {
                std::array::from_fn(|half| {
                    let members = bits.iter().skip(skipped).zip(0..).filter(|&(_, bit)| half >> bit & 1 == 1);
                    members.map(|(bit, _)| bit).sum()
                })
            });
            let view = (self.site(spot), halves);
            self.sites[site as usize].views.push(view);
            self.lookups += 200;
        }
    }

    /// The site of a `spot` that is no wall.
    #[inline]
    pub fn site(&mut self, spot: Spot) -> SiteIndex {
        self.site_by_spot[spot].unwrap_or_else(|| self.find_site(spot))
    }

    #[cold]
    fn find_site(&mut self, spot: Spot) -> SiteIndex {
        let free_sides =
            |spot| self.board.sides(spot).into_iter().filter(|&side| self.board.level(side) == EMPTY);
        let (mut reached, mut frontier) = (vec![spot], 0..1);
        while reached.len() <= LIKENESS && !frontier.is_empty() {
            let beyond: Vec<Spot> = reached[frontier.clone()].iter().copied().flat_map(free_sides).collect();
            for side in beyond {
                if !reached.contains(&side) {
                    reached.push(side);
                }
            }
            frontier = frontier.end..reached.len();
        }
        let offsets = reached[1..].iter().map(|&other| other as isize - spot as isize);
        let walls = offsets.clone().fold(0, |hash, offset| mix(hash, offset as u64));
        self.lookups += 40 * reached.len() as u64;
        let site = *self.site_by_walls.entry(walls).or_insert_with(|| {
            let bit = |cell: Spot| reached[1..].iter().position(|&other| other == cell).unwrap_or(0) as u8;
            let mut arms = Vec::new();
            for side in free_sides(spot) {
                let beyond = free_sides(side).filter(|&beyond| beyond != spot);
                let others = free_sides(spot).filter(|&other| other > side);
                arms.extend(beyond.chain(others).map(|second| [bit(side), bit(second)]));
            }
            let near = offsets.take(NEAR).collect();
            self.sites.push(Site { spot, near, arms, views: Vec::new(), tables: Default::default() });
            self.sites.len() as SiteIndex - 1
        });
        self.site_by_spot[spot] = Some(site);
        site
    }
}
