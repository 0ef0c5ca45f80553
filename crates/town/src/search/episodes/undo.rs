//! Taking a move of an episode back, and ranking the boards that this leads to.
//!
//! No board here has three of a level connected. So a building can always be lifted off, and a merge is undone by
//! laying an arm beside its cell, clear of all others of the arm's level. Waste is a move like any other: an arm
//! may have one or two more buildings, and a bomb may have taken what a tile made.

use gridwright_base::{Random, Vectors};

use super::plot::{Cells, Patch, Plot, PlotCell, each};
use super::rank::{Account, Layout, Ranker};
use super::stretch::{Counts, Pace, Stretch};
use crate::board::hash::mix;
use crate::board::mass;
use crate::search::arrival::{IMPOSSIBLE, MOST_STARS, UNIT};
use crate::search::kit::{Candidate, Link, TopK, doublings};
use crate::search::params::rank as params;

const LOOKUPS_IN_NODE: u64 = 8;
/// A cell has at most this many arms.
const MOST_ARMS: usize = 18;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Undone {
    Put,
    /// A tile, and a bomb on the level that it made.
    PutAndBomb(u8),
    /// A tile that made a level which is no goal, and stays.
    PutAndLeave(u8),
    Star,
}

#[derive(Clone, Copy)]
pub struct State {
    pub layout: Layout,
    /// The cells that are built on from here to the end: all of them, and then by level.
    pub held: [Cells; 10],
    /// The items that the earlier moves may use.
    pub stars: u32,
    pub bombs: u32,
    /// The goals that are still to be taken back.
    pub goals: Cells,
    pub link: Link,
    /// The move, and its cell, that leads from here to `link`.
    pub pending: Option<(Undone, u8)>,
}

impl State {
    /// Adds the board and its pending move to the cells that are `held`.
    pub fn hold(&mut self) {
        if let Some((Undone::PutAndBomb(level) | Undone::PutAndLeave(level), cell)) = self.pending {
            self.held[usize::from(level)] |= 1 << cell;
        }
        for level in 1..10 {
            self.held[level] |= self.layout[level];
            self.held[0] |= self.held[level];
        }
    }
}

/// A chain of merges that is being undone.
#[derive(Clone, Copy)]
struct Chain {
    cell: usize,
    /// The level of the tile or star that set it off.
    lowest: usize,
    /// How many arms are tried at each merge.
    breadth: usize,
    /// The mass of the board without waste, and what it costs at least beside its buildings.
    mass: i64,
    base: i64,
    may_waste: bool,
}

pub struct Undoer<'a> {
    /// Much of the work is counting bits, which plain x86 has no instruction for.
    vectors: Vectors,
    plot: &'a Plot,
    ranker: Ranker<'a>,
    stretch: Stretch<'a>,
    pub top: TopK<u32>,
    pub offered: Vec<State>,
    random: Random,
    /// Varies the choice between layouts from one try to the next.
    pub salt: u64,
    pace: Pace,
    /// How many tiles the boards being made have behind them.
    placed: usize,
    way_out_worth: f64,
    starving_cost: i64,
    /// By level, about the least that the buildings below it cost on the board being worked on,
    below: [i64; 10],
    /// and that an arm of each level below it adds.
    arms_below: [i64; 10],
    /// The board being worked on.
    state: State,
}

impl<'a> Undoer<'a> {
    pub fn new(
        plot: &'a Plot,
        mut ranker: Ranker<'a>,
        stretch: Stretch<'a>,
        state: State,
        random: Random,
    ) -> Self {
        let (mut top, pace) = (TopK::default(), Pace::default());
        top.is_rationed = true;
        let mut arms_below = [0; 10];
        for level in 2..ranker.high {
            let least = (0..plot.cells.len()).map(|cell| ranker.of_one(cell, level, 0)).min().unwrap_or(0);
            arms_below[level + 1] = arms_below[level] + (2.0 * params::OPTIMISM.get() * least as f64) as i64;
        }
        Self {
            vectors: Vectors::detect().min(Vectors::Avx2),
            below: [0; 10],
            arms_below,
            plot,
            ranker,
            stretch,
            top,
            offered: Vec::new(),
            random,
            salt: 0,
            pace,
            placed: 0,
            way_out_worth: 0.0,
            starving_cost: 0,
            state,
        }
    }

    /// The nodes of work done since the last call.
    pub fn take_nodes(&mut self) -> u64 {
        let lookups = std::mem::take(&mut self.ranker.work) + std::mem::take(&mut self.stretch.work);
        1 + lookups / LOOKUPS_IN_NODE + self.ranker.arrival.take_nodes()
    }

    /// Starts a layer of at most `width` boards, each with `placed` tiles behind it.
    pub fn begin(&mut self, width: usize, placed: usize) {
        self.top.reset(width, i64::from(IMPOSSIBLE / 2));
        self.offered.clear();
        self.placed = placed;
        self.pace = self.stretch.pace(placed);
        self.way_out_worth =
            UNIT * params::WAYS_OUT.get() * (1.0 + params::WAYS_OUT_A_TILE.get() * placed as f64);
    }

    /// A bomb is a way out when no building can take a tile, and so is a spare cell that no later move uses.
    #[inline(always)]
    fn ways_out(&self, state: &State) -> f64 {
        let played = state.pending.map_or(0, |(_, cell)| 1 << cell);
        let unused = (self.plot.spare & state.layout[0] & !state.held[0] & !played).count_ones();
        // The cells beyond the episode's share are meant for later ones.
        let own = f64::from(unused) - f64::from(self.plot.spare.count_ones()) * (1.0 - self.plot.spare_share);
        let cells = own.max(f64::from(unused) * params::OTHERS_SPARE_CELL.get());
        f64::from(state.bombs) + params::SPARE_CELL.get() * cells + params::LAST_WAY_OUT.get()
    }

    /// The cost of the items used and of the cells that are filled, once `more` are.
    #[inline(always)]
    fn supplies_cost(&self, more: u32) -> i64 {
        let filled = f64::from((self.plot.all ^ self.state.layout[0]).count_ones() + more);
        let stars = f64::from(self.state.stars.min(MOST_STARS as u32));
        let cost = UNIT * (params::FILLED.get() * filled + params::UNPLAYED_STAR.get() * stars);
        (cost - self.way_out_worth * doublings(self.ways_out(&self.state))) as i64
    }

    /// Starts work on a copy of `after`. Entry `level` is the account of its buildings above that level.
    #[inline(always)]
    fn enter(&mut self, after: &State) -> [Account; 10] {
        self.state = *after;
        let way_out = self.way_out_worth / self.ways_out(after);
        self.starving_cost =
            (UNIT * params::STARVING.get() + params::STARVING_BY_WAYS_OUT.get() * way_out) as i64;
        let mut above = [self.ranker.of_high(&after.layout, after.stars); 10];
        for level in (1..self.ranker.high).rev() {
            above[level - 1] = self.ranker.with_low(above[level], level, after.layout[level]);
        }
        self.below = std::array::from_fn(|level| {
            ((above[0].cost - above[level.saturating_sub(1)].cost) as f64 * params::OPTIMISM_BELOW.get())
                as i64
        });
        self.ranker.work += 10;
        above
    }

    /// Adds `level` of the board being worked on to the account of the levels `above` it.
    #[inline(always)]
    fn through(&mut self, above: &Account, level: usize) -> Account {
        if level >= self.ranker.high {
            self.ranker.of_high(&self.state.layout, self.state.stars)
        } else {
            self.ranker.with_low(*above, level, self.state.layout[level])
        }
    }

    #[inline(always)]
    fn toggle(&mut self, level: usize, cells: Cells) {
        self.state.layout[0] ^= cells;
        self.state.layout[level] ^= cells;
    }

    /// Offers the boards on which a tile of level `tile` leads to `after`.
    pub fn undo_put(&mut self, after: &State, tile: usize) {
        self.vectors.run(
            #[inline(always)]
            || self.lift_tile(after, tile),
        );
    }

    #[inline(always)]
    fn lift_tile(&mut self, after: &State, tile: usize) {
        let above = self.enter(after);
        let without_tile = above[0].mass - mass(tile as u8);
        for top in (tile..10).take(5) {
            for cell in each(after.layout[top]) {
                let PlotCell { sides, followers, .. } = self.plot.cells[cell];
                if (sides & after.layout[0]).count_ones() as usize >= top - tile
                    && followers & after.goals == 0
                {
                    self.state.goals = after.goals & !(1 << cell);
                    self.toggle(top, 1 << cell);
                    let account = self.through(&above[top], top);
                    self.split((Undone::Put, cell), tile..top, &account, without_tile);
                    self.toggle(top, 1 << cell);
                }
            }
        }
        self.state.goals = after.goals;
        let spare = self.plot.spare & !after.held[0];
        for top in (tile..10).take(if spare == 0 { 0 } else { params::LEFT_LEVELS.get() }) {
            let plot = self.plot;
            let is_apart = |cell: usize| {
                (plot.cells[cell].sides & after.held[top] | plot.beside_standing[top] & 1 << cell) == 0
            };
            // The cells that are left should lie close together, and be used by no later move.
            let harm = |cell: usize| is_apart(cell).then(|| (plot.cells[cell].sides & spare).count_ones());
            if let Some(cell) = self.place(spare, top - tile, harm) {
                self.split(
                    (Undone::PutAndLeave(top as u8), cell),
                    tile..top,
                    &above[top - 1],
                    without_tile + mass(top as u8),
                );
            }
        }
        if after.bombs == 0 {
            return;
        }
        self.state.bombs -= 1;
        for top in (tile..10).take(params::BOMBED_LEVELS.get()) {
            let plot = self.plot;
            let harm = |cell: usize| {
                (!plot.merges(cell, top, after.layout[top])).then_some((spare >> cell & 1) as u32)
            };
            if let Some(cell) = self.place(after.layout[0], top - tile, harm) {
                self.split(
                    (Undone::PutAndBomb(top as u8), cell),
                    tile..top,
                    &above[top - 1],
                    without_tile + mass(top as u8),
                );
            }
        }
    }

    /// Of `cells` that have a side for each of that many `arms`, one of those that do least `harm`.
    #[inline(always)]
    fn place(&mut self, cells: Cells, arms: usize, harm: impl Fn(usize) -> Option<u32>) -> Option<usize> {
        self.ranker.work += u64::from(cells.count_ones() / 2);
        let turn = self.random.below(self.plot.cells.len());
        let has_room = |&cell: &usize| {
            (self.plot.cells[cell].sides & self.state.layout[0]).count_ones() as usize >= arms
        };
        let rated = each(cells)
            .filter(has_room)
            .filter_map(|cell| Some((harm(cell)?, cell.wrapping_sub(turn), cell)));
        rated.min().map(|(.., cell)| cell)
    }

    /// Offers the boards on which a star leads to `after`. A star sets off one merge, the highest that it can.
    pub fn undo_star(&mut self, after: &State) {
        let above = self.enter(after);
        self.state.stars -= 1;
        for top in self.ranker.high..10 {
            for cell in
                each(after.layout[top]).filter(|&cell| self.plot.cells[cell].followers & after.goals == 0)
            {
                self.state.goals = after.goals & !(1 << cell);
                self.toggle(top, 1 << cell);
                if !(top..9).any(|level| self.plot.merges(cell, level, self.state.layout[level])) {
                    let account = self.ranker.of_high(&self.state.layout, self.state.stars);
                    self.split((Undone::Star, cell), top - 1..top, &account, above[0].mass);
                }
                self.toggle(top, 1 << cell);
            }
        }
    }

    /// Lays an arm of each of `levels` around the empty `cell`. `above` is the account of the higher levels.
    #[inline(always)]
    fn split(
        &mut self,
        (undone, cell): (Undone, usize),
        levels: std::ops::Range<usize>,
        above: &Account,
        mass: i64,
    ) {
        self.state.pending = Some((undone, cell as u8));
        if levels.is_empty() {
            return self.finish(*above, levels.start);
        }
        let breadth =
            if levels.len() == 1 { params::ARMS_OF_A_MERGE.get() } else { params::ARMS_OF_A_CHAIN.get() };
        let base = self.supplies_cost(2 * levels.len() as u32);
        let chain =
            Chain { cell, lowest: levels.start, breadth, mass, base, may_waste: undone != Undone::Star };
        self.lay_arms(chain, levels.end - 1, above);
    }

    #[inline(never)]
    fn lay_arms(&mut self, chain: Chain, level: usize, above: &Account) {
        self.vectors.run(
            #[inline(always)]
            || self.try_arms(chain, level, above),
        );
    }

    #[inline(always)]
    fn try_arms(&mut self, chain: Chain, level: usize, above: &Account) {
        let (plot, alike, empty) = (self.plot, self.state.layout[level], self.state.layout[0]);
        let (centre, later) = (&plot.cells[chain.cell], level - chain.lowest);
        // What this level may cost at most, with that many buildings wasted. A high one starts a new bucket.
        let rest = above.cost + chain.base + self.below[level] + self.arms_below[level]
            - self.arms_below[chain.lowest];
        let slack =
            if level < self.ranker.high { self.top.cutoff(above.high_hash) - rest } else { i64::MAX / 2 };
        let slacks = [0, 1, 2].map(|wasted| slack - self.pace.cost(chain.mass + wasted * mass(level as u8)));
        let slack = if chain.may_waste { slacks[0].max(slacks[1]).max(slacks[2]) } else { slacks[0] };
        let [standing, least_arm] =
            [self.below, self.arms_below].map(|sums| sums.get(level + 1).map_or(0, |sum| sum - sums[level]));
        self.ranker.work += 5;
        if centre.sides & alike != 0 || standing + least_arm >= slack {
            return;
        }
        let usable = empty & !(1 << chain.cell) & !plot.beside_standing[level];
        let fits = |cells: Cells, beside: Cells| {
            let has_sides = || (centre.sides & empty & !cells).count_ones() as usize >= later;
            cells & !usable == 0 && beside & alike == 0 && (later == 0 || has_sides())
        };
        let (mut arms, mut count) = ([(0, 0); MOST_ARMS], 0);
        for (arm, index) in centre.arms.iter().zip(0_u8..).filter(|(arm, _)| fits(arm.cells, arm.beside)) {
            if let Some(cost) = self.cost_of_arm(&chain, level, arm.cells, above, slack) {
                let noise = (self.random.bits() >> 56) as i64;
                arms[count] = (cost + noise + ((cost * noise) >> params::ARM_NOISE.get()), index);
                count += 1;
            }
        }
        self.ranker.work += centre.arms.len() as u64 / 2 + 2 * count as u64;
        arms[..count].sort_unstable();
        for (&(_, index), place) in arms[..count].iter().take(chain.breadth).zip(0..) {
            let arm = centre.arms[usize::from(index)];
            self.lay(chain, level, arm.cells, above);
            if !chain.may_waste || place >= params::ARMS_WIDENED.get() {
                continue;
            }
            let (later, first) = centre.spurs.split_at(self.random.below(centre.spurs.len()));
            let is_apart = |spur: &&Patch| {
                spur.cells & (arm.cells | arm.beside) == 0 && fits(arm.cells | spur.cells, spur.beside)
            };
            for spur in first.iter().chain(later).filter(is_apart).take(params::SPURS.get()) {
                let wasted = i64::from(spur.cells.count_ones());
                if standing + least_arm * (2 + wasted) / 2 < slacks[wasted as usize] {
                    let wider =
                        Chain { may_waste: false, mass: chain.mass + wasted * mass(level as u8), ..chain };
                    self.lay(wider, level, arm.cells | spur.cells, above);
                }
            }
        }
    }

    /// For choosing between arms, unless `level` would cost more than `slack`. The chain's own cell stands for
    /// the lower arms that are still to be laid.
    #[inline(always)]
    fn cost_of_arm(
        &mut self,
        chain: &Chain,
        level: usize,
        arm: Cells,
        above: &Account,
        slack: i64,
    ) -> Option<i64> {
        let is_last = level == chain.lowest;
        if level >= self.ranker.high {
            let mut layout = self.state.layout;
            layout[level] |= arm | Cells::from(!is_last) << chain.cell;
            return Some(self.ranker.of_high(&layout, self.state.stars).cost);
        }
        let account = self.ranker.with_low(*above, level, self.state.layout[level] | arm);
        let cost = account.cost - above.cost;
        (cost < slack)
            .then(|| cost + if is_last { 0 } else { self.ranker.of_one(chain.cell, level, account.taken) })
    }

    #[inline(always)]
    fn lay(&mut self, chain: Chain, level: usize, cells: Cells, above: &Account) {
        self.toggle(level, cells);
        let account = self.through(above, level);
        if level == chain.lowest {
            self.finish(account, level);
        } else {
            self.lay_arms(chain, level - 1, &account);
        }
        self.toggle(level, cells);
    }

    /// Adds the levels below `done` to `account`, and offers the board.
    #[inline(never)]
    fn finish(&mut self, account: Account, done: usize) {
        self.vectors.run(
            #[inline(always)]
            || self.rank_and_offer(account, done),
        );
    }

    #[inline(always)]
    fn rank_and_offer(&mut self, mut account: Account, done: usize) {
        let State { layout, stars, bombs, .. } = self.state;
        let high = self.ranker.high;
        for level in (1..done.min(high)).rev() {
            account = self.ranker.with_low(account, level, layout[level]);
        }
        self.ranker.work += 4;
        let cutoff = self.top.cutoff(account.high_hash);
        let mut rank = account.cost + self.pace.cost(account.mass) + self.supplies_cost(0);
        if rank >= cutoff || account.mass > self.pace.most + i64::from(stars) * mass(high as u8 - 1) {
            return;
        }
        let (mut stock, mut starving) = (i64::from(layout[1].count_ones()), 0);
        for level in (2..10).filter(|&level| layout[level] != 0) {
            // A star can split a high building at any time.
            let is_starred = level >= high && stars > 0 && level - account.arms(level) >= high;
            let (split, arms) = if is_starred { (high, 2) } else { (level, account.arms(level)) };
            starving += self.stretch.starving(self.placed, split, stock, arms);
            if level >= high {
                break;
            }
            stock += mass(level as u8) * i64::from(layout[level].count_ones());
        }
        rank += (starving * self.starving_cost) >> 10;
        let bucket = account.high_hash;
        rank += (UNIT * params::NOISE.get()) as i64 * (mix(account.high_hash, self.salt) >> 56) as i64 / 256;
        self.ranker.work += 4;
        let counts = || Counts::of(|level| layout[level].count_ones());
        let ways_out = bombs + (self.plot.spare & !self.state.held[0]).count_ones() / 2;
        if rank < cutoff && self.stretch.may_leave(self.placed, counts, stars, ways_out) {
            self.ranker.work += 12;
            self.top.offer(Candidate { rank, hash: account.hash, bucket, tag: self.offered.len() as u32 });
            self.offered.push(self.state);
        }
    }
}
