//! How hard a board will be to take apart.
//!
//! A building is split by a tile up to four levels below it, and needs room for an arm for each level of the
//! difference. Lower buildings will be gone by then, so only walls and higher ones are in its way. Each level
//! therefore has a cost that ignores all levels below, and a search can add them up from the top and stop early.

use gridwright_base::Random;

use super::prefix::PlanPrefix;
use super::scale::scaled;
use super::target::Quota;
use super::timing::{ByArms, TimingCost};
use crate::board::{BitLayout, Bits};
use crate::bound::Tally;
use crate::search::kit::doublings;
use crate::search::params::backward as params;

/// Once a level will be laid no more often than this, a building on its starting cell is expected to stay.
const SETTLING_CHANCES: u32 = 12;

pub(super) struct PlacementCost<B> {
    pub layout: BitLayout,
    /// The cells that are not walls from the start.
    pub floor: B,
    /// By level, the buildings to arrive at, and those that count as walls.
    pub start: [B; 10],
    pub abandoned: [B; 10],
    /// By level, the cells where its parts would touch an abandoned building of their own level.
    shunned: [B; 10],
    /// By level, how many merges could take two starting buildings.
    pub pairs: [u32; 10],
    /// By level, the cost of a building wherever the queue stands,
    by_arms: [ByArms; 10],
    /// of each cell near it that its parts cannot use,
    by_blocked_cell: [i64; 10],
    /// and of its own cell: what the walls will cost its parts, and what has been learned by dying.
    by_cell: [Vec<i64>; 10],
    /// The cost of a unit of the outline of the cells that level 9 leaves, and of the empty ones.
    by_wall_edge: i64,
    by_room_edge: i64,
}

impl<B: Bits> PlacementCost<B> {
    pub fn new(prefix: &PlanPrefix, quota: &Quota) -> Self {
        let game = &prefix.game;
        let layout = BitLayout::new(game.board.size());
        let (mut start, mut abandoned) = ([B::NONE; 10], [B::NONE; 10]);
        for cell in game.board.size().cells() {
            let (sets, building) = match prefix.abandoned[cell] {
                None => (&mut start, game.board[cell]),
                building => (&mut abandoned, building),
            };
            let level = building.map_or(0, |level| level.index());
            sets[level] = sets[level] | layout.bit(cell);
        }
        start[9] = B::NONE;
        let mut placement = Self {
            layout,
            shunned: std::array::from_fn(|level| {
                if level > 1 { layout.beside(abandoned[level - 1]) } else { B::NONE }
            }),
            floor: start.into_iter().fold(B::NONE, |floor, cells| floor | cells),
            start,
            abandoned,
            pairs: prefix.close_pairs(),
            by_arms: Default::default(),
            by_blocked_cell: [0; 10],
            by_wall_edge: scaled(params::RAGGED_WALLS.get()),
            by_room_edge: scaled(params::RAGGED_ROOM.get()),
            by_cell: std::array::from_fn(|_| vec![0; layout.bits]),
        };
        let queued = Tally::of(&game.start()).in_queue.map(f64::from);
        for level in (2..10).filter(|&level| quota.merges[level - 1] > 0) {
            placement.price_level(level, &queued, quota);
        }
        placement
    }

    fn price_level(&mut self, level: usize, queued: &[f64; 10], quota: &Quota) {
        let share_made = |level: usize| {
            let made = f64::from(quota.merges[level - 1]);
            made / (made + queued[level]).max(1.0)
        };
        let (made, stars) = (f64::from(quota.merges[level - 1]), f64::from(quota.stars[level - 1]));
        // How many moves of the game could take such a building away, for each number of arms.
        let mut chances = [0.3 * queued[level]; 5];
        let mut ease = 1.0;
        for arms in 1..5 {
            let by_tile = level.checked_sub(arms).map_or(0.0, |tile| queued[tile]) * ease;
            let by_star = if arms == 1 { 3.0 * stars * stars / made } else { 0.0 };
            chances[arms] = chances[arms - 1] + by_tile + by_star;
            ease *= params::EASE_OF_AN_ARM.get();
        }
        // Rare buildings stand long, so a mistake in placing one takes long to show.
        let rarity = doublings((queued.iter().sum::<f64>() / (made + queued[level])).max(1.0));
        let weight = 1.0 + params::RARITY.get() * rarity;
        let least = 0.01 * chances[4] + 0.01;
        self.by_arms[level] = chances.map(|own| {
            scaled(params::FEW_ARMS.get() * weight * doublings((chances[4] + least) / (own + least)))
        });
        self.by_blocked_cell[level] =
            scaled(weight * weight * share_made(level) * params::BLOCKED_CELL.get());
        self.inherit(level, params::INHERITED.get() * share_made(level - 1));
        for cell in (self.shunned[level] & self.floor).each() {
            self.by_cell[level][cell.lowest() as usize] += scaled(params::STRANDED.get() * share_made(level));
        }
    }

    /// Prices each cell for `level` at `share` of the best arm beside it.
    fn inherit(&mut self, level: usize, share: f64) {
        let mut below = vec![0; self.layout.bits];
        for cell in self.floor.each() {
            below[cell.lowest() as usize] =
                self.of_building(level - 1, cell, self.floor & !self.shunned[level - 1]).0;
        }
        let cost_of = |cell: B| below[cell.lowest() as usize];
        let best_arm = |cell: B| {
            let sides = self.layout.beside(cell) & self.floor;
            let seconds =
                |first: B| ((sides | self.layout.beside(first) & self.floor) & !first & !cell).each();
            sides
                .each()
                .flat_map(|first| seconds(first).map(move |second| cost_of(first) + cost_of(second)))
                .min()
        };
        let costs: Vec<Option<i64>> = self.floor.each().map(best_arm).collect();
        let known = costs.iter().flatten().copied();
        let (least, most) = (known.clone().min().unwrap_or(0), known.max().unwrap_or(0));
        for (cell, cost) in self.floor.each().zip(costs) {
            self.by_cell[level][cell.lowest() as usize] =
                ((cost.unwrap_or(most) - least) as f64 * share) as i64;
        }
    }

    /// Makes the places of these buildings dearer, for `level` most: a beam has died with them there.
    pub fn distrust(&mut self, cells: &[B; 10], level: usize, random: &mut Random) {
        for (above, &buildings) in cells.iter().enumerate().skip(level) {
            let amount = params::DISTRUST.get() / (1 + above - level) as f64;
            for building in (buildings & !self.start[above]).each() {
                self.by_cell[above][building.lowest() as usize] += scaled(amount * random.fraction());
            }
        }
    }

    /// The cost of one `level` of `cells`, when `open` holds the cells of no higher one.
    /// `chances` is how many more times that level will be laid, and `unlaid` what the last board still lacks.
    #[inline(always)]
    pub fn of_level(
        &self,
        level: usize,
        cells: &[B; 10],
        open: B,
        timing_cost: &TimingCost,
        chances: u32,
        unlaid: &[u32; 10],
    ) -> i64 {
        let buildings = cells[level];
        let mut cost = self.homing(level, cells, open, chances, unlaid);
        if level == 9 {
            cost += self.ragged_edge(open & !buildings) * self.by_wall_edge;
        }
        let settled = self.settled(level, buildings, chances);
        let buildings = buildings & !settled;
        let open = open & !settled & !self.shunned[level] | buildings;
        if self.by_blocked_cell[level] == 0 || !buildings.any() {
            return cost;
        }
        let free = open & !buildings;
        let (first, others) = (&timing_cost.first[level], &timing_cost.others[level]);
        if buildings.count() > 4 {
            // So many are split from the outside in, and each clears the way for the next.
            let outer = buildings & self.layout.beside(free);
            return cost
                + first[outer.each().map(|building| self.arms(building, free).0).max().unwrap_or(0)]
                + if level == 9 {
                    0
                } else {
                    buildings.each().map(|building| self.of_building(level, building, open).0).sum()
                };
        }
        // The building that gains most by it goes first, past the others of its level.
        let mut lead = i64::MAX;
        for building in buildings.each() {
            let (own, arms) = self.of_building(level, building, open);
            let arms_now = if building == buildings { arms } else { self.arms(building, free).0 };
            cost += own + others[arms];
            lead = lead.min(first[arms_now] - others[arms]);
        }
        cost + lead
    }

    /// Those of `buildings` that stand where the game starts with them, and had better stay. They feed no tile.
    #[inline(always)]
    pub fn settled(&self, level: usize, buildings: B, chances: u32) -> B {
        if chances <= SETTLING_CHANCES { buildings & self.start[level] } else { B::NONE }
    }

    #[inline(always)]
    fn of_building(&self, level: usize, building: B, open: B) -> (i64, usize) {
        let (arms, near) = self.arms(building, open & !building);
        let further = (near | self.layout.beside(near)) & open;
        let blocked = i64::from(24 - near.count() - further.count() / 2);
        let own_cell = self.by_cell[level][building.lowest() as usize];
        (self.by_arms[level][arms] + blocked * self.by_blocked_cell[level] + own_cell, arms)
    }

    /// About how many arms fit around `cell`, and the `free` cells that they could use.
    #[inline(always)]
    fn arms(&self, cell: B, free: B) -> (usize, B) {
        let sides = self.layout.beside(cell) & free;
        let near = (sides | self.layout.beside(sides)) & free;
        // A side that leads nowhere makes an arm only with another side.
        let halves = sides.count() + (sides & self.layout.beside(free)).count();
        (halves.min(near.count()) as usize / 2, near)
    }

    /// The cost of the cells left `empty` by all levels.
    #[inline(always)]
    pub fn of_empty(&self, empty: B) -> i64 {
        self.ragged_edge(empty) * self.by_room_edge
    }

    #[inline(always)]
    fn ragged_edge(&self, cells: B) -> i64 {
        let [a, _, c, _] = self.layout.shifts(cells);
        i64::from((cells & !a).count() + (cells & !c).count())
    }
}
