//! Fits a stretch of the queue to a blueprint, by a beam that runs backward.
//!
//! Each tile, from the last, fills a ready slot or takes a *loose* building of a lower level off the board. If
//! the tile is lower than what it makes, the arms of its merges become loose. The beam must reach the first
//! tile with every step taken back and nothing loose.
//!
//! A slot that is hemmed in must be reached just as its rare tile comes. So the stretch holds more than the
//! blueprint needs, the *spare* mass is wasted by bombs and wide merges, and the beam keeps states of every
//! pace: it is stratified by their spare mass, and a new state sets out at each tile that could be the last.

use gridwright_base::{Budget, Random};

use super::order::Blueprint;
use super::outlook::Outlook;
use super::pacing::Pacing;
use super::strata::Strata;
use crate::board::hash::mix;
use crate::board::{Bits, mass};
use crate::search::backward::episodes::episode::Stuck;
use crate::search::kit::{Link, Trail};
use crate::search::params::blueprint as params;
use crate::{Action, Level, Move};

/// How many stars and bombs of the blueprint are taken back between two tiles.
const ITEMS_IN_A_ROW: u32 = 4;
/// The most tiles that a wide merge takes beyond three.
const MOST_EXTRA: usize = 4;
/// A cell has no more arms than this.
const MOST_ARMS: usize = 18;
/// A move of the trail, with its share of the snapshots.
const BYTES_A_LINK: u64 = 64;
/// How many states of a snapshot speak for it.
const LEADERS: usize = 12;
/// A fitting ends after the deaths that this many obstacles may take.
const MOST_OBSTACLES: u32 = 5;
const TILES_BETWEEN_SNAPSHOTS: usize = 8;

/// How a fitting is tried.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub width: usize,
    /// The most spare mass, as a share of the blueprint's, and the cost of each slot's worth.
    pub most_waste: f64,
    pub lateness: f64,
    /// The bombs that it may spend on waste.
    pub bombs: u32,
}

#[derive(Clone, Copy)]
struct FitState<B, const LEVELS: usize> {
    /// By level, from 1.
    loose: [B; LEVELS],
    /// How many those are, and their mass.
    count: u32,
    stock: i64,
    frontier: u32,
    bombs: u32,
    /// What its place in the queue at the outset costs.
    lateness: f32,
    link: Link,
    /// The index of the cell of the tile that leads from here to `link`, and whether a bomb follows.
    put: (u32, bool),
}

/// The merges of one tile that are being taken back.
#[derive(Clone, Copy)]
struct Chain<B> {
    cell: B,
    /// The level that they end at.
    top: usize,
    /// The cells of the arms so far.
    laid: B,
    /// Whether the next arms may be widened. Once for each chain is enough.
    may_widen: bool,
}

/// A layer to go back to.
struct Snapshot<State> {
    place: usize,
    layer: Vec<State>,
    trail_length: usize,
}

struct Fitting<'a, B, const LEVELS: usize> {
    blueprint: &'a mut Blueprint<B>,
    outlook: Outlook<'a>,
    attempt: Attempt,
    strata: Strata<FitState<B, LEVELS>>,
    trail: Trail,
    /// The level being taken back.
    tile: usize,
    /// How many arms are followed at each merge.
    fan: usize,
    random: Random,
    /// In boards and arms that were costed.
    work: u64,
}

/// The moves for a stretch at the start of `queue`.
pub(super) fn fit<B: Bits>(
    blueprint: &mut Blueprint<B>,
    queue: &[Level],
    attempt: Attempt,
    budget: &mut Budget,
) -> Result<Vec<Move>, Stuck> {
    let (needed, slot_level) = (blueprint.frontiers[0].mass as f64, blueprint.slot_level);
    let most = needed * (1.0 + attempt.most_waste) + params::MORE_SLOTS.get() * mass(slot_level) as f64;
    let pacing = Pacing::new(blueprint.legs(), queue, slot_level, most as i64, attempt.bombs);
    let outlook = Outlook::new(queue, slot_level, pacing);
    match slot_level {
        ..=4 => Fitting::<B, 3>::new(blueprint, outlook, attempt, budget).run(budget),
        _ => Fitting::<B, 8>::new(blueprint, outlook, attempt, budget).run(budget),
    }
}

impl<'a, B: Bits, const LEVELS: usize> Fitting<'a, B, LEVELS> {
    fn new(
        blueprint: &'a mut Blueprint<B>,
        outlook: Outlook<'a>,
        attempt: Attempt,
        budget: &mut Budget,
    ) -> Self {
        let (strata, trail) = (Strata::new(), Trail::default());
        Self { blueprint, outlook, attempt, strata, trail, tile: 0, fan: 0, random: budget.random(), work: 0 }
    }

    /// A death sends a wider beam back. From the second at one obstacle the pacing learns of it, and the beam
    /// goes back to where that finds another way.
    fn run(mut self, budget: &mut Budget) -> Result<Vec<Move>, Stuck> {
        let by_spare = (self.attempt.lateness / mass(self.blueprint.slot_level) as f64) as f32;
        let (mut snapshots, mut furthest, mut deaths) = (Vec::<Snapshot<_>>::new(), usize::MAX, 0);
        let mut all_deaths = 0;
        loop {
            let Snapshot { mut place, mut layer, trail_length } = match snapshots.pop() {
                Some(snapshot) => snapshot,
                None => {
                    let best = self.outlook.pacing.best_length(by_spare);
                    let longest = self.outlook.pacing.masses.len() - 1;
                    let place = longest.min(best.ok_or(Stuck::ELSEWHERE)?.0 + TILES_BETWEEN_SNAPSHOTS);
                    Snapshot { place, layer: Vec::new(), trail_length: 0 }
                }
            };
            self.trail.truncate(trail_length);
            let mut spare = 0;
            while place > 0 && (self.set_out(place, by_spare, &mut layer) || !layer.is_empty()) {
                if place.is_multiple_of(TILES_BETWEEN_SNAPSHOTS) && layer.len() > 1 {
                    snapshots.push(Snapshot { place, layer: layer.clone(), trail_length: self.trail.len() });
                }
                spare = self.spare(place, &layer[0]);
                place -= 1;
                let is_near = (furthest.saturating_sub(16)..furthest.saturating_add(100)).contains(&place);
                self.step_back(
                    place,
                    self.attempt.width << if is_near { deaths.min(params::MOST_DOUBLINGS.get()) } else { 0 },
                    &mut layer,
                    budget,
                )?;
            }
            layer.sort_by(|first, second| first.lateness.total_cmp(&second.lateness));
            if let Some(plan) = layer.into_iter().find_map(|state| self.arrive(state)) {
                return Ok(plan);
            }
            if place + 2 * TILES_BETWEEN_SNAPSHOTS < furthest {
                deaths = 0;
            }
            (furthest, deaths) = (furthest.min(place), deaths + 1);
            all_deaths += 1;
            if deaths > params::PATIENCE.get() || all_deaths > MOST_OBSTACLES * params::PATIENCE.get() {
                return Err(Stuck(furthest));
            }
            let back = place + (TILES_BETWEEN_SNAPSHOTS << (1 + deaths.min(3)));
            let mut kept = snapshots.partition_point(|snapshot| snapshot.place >= back);
            if deaths > 1 {
                let before = self.promises(&snapshots[..kept], by_spare);
                self.outlook.pacing.avoid(place, spare);
                let after = self.promises(&snapshots[..kept], by_spare);
                let has_another_way =
                    |&index: &usize| after[index] - before[index] < 0.8 * params::SETBACK.get() as f32;
                kept = (0..=kept).rfind(has_another_way).unwrap_or(kept);
            }
            snapshots.truncate(kept);
        }
    }

    /// The least cost to go from a new start, and from each of the `snapshots`.
    fn promises(&mut self, snapshots: &[Snapshot<FitState<B, LEVELS>>], by_spare: f32) -> Vec<f32> {
        let mut promises = vec![self.outlook.pacing.best_length(by_spare).map_or(f32::MAX, |best| best.1)];
        for Snapshot { place, layer, .. } in snapshots {
            let cost = |state: &FitState<B, LEVELS>| {
                let (leg, spare) =
                    (self.blueprint.frontiers[state.frontier as usize].leg, self.spare(*place, state));
                state.lateness + self.outlook.pacing.cost_to_go(*place, leg.into(), spare)
            };
            promises.push(layer.iter().take(LEADERS).map(cost).fold(f32::MAX, f32::min));
        }
        promises
    }

    fn spare(&self, place: usize, state: &FitState<B, LEVELS>) -> i64 {
        self.outlook.pacing.masses[place]
            - self.blueprint.frontiers[state.frontier as usize].mass
            - state.stock
    }

    /// Adds to `layer` the state for a stretch that ends at `place`, unless that is too short.
    fn set_out(&mut self, place: usize, by_spare: f32, layer: &mut Vec<FitState<B, LEVELS>>) -> bool {
        let spare = self.outlook.pacing.masses[place] - self.blueprint.frontiers[0].mass;
        let (loose, bombs, lateness) = ([B::NONE; LEVELS], self.attempt.bombs, by_spare * spare as f32);
        let (link, put) = (Link::ROOT, (0, false));
        layer.extend((spare >= 0).then_some(FitState {
            loose,
            count: 0,
            stock: 0,
            frontier: 0,
            bombs,
            lateness,
            link,
            put,
        }));
        spare >= 0
    }

    /// Takes back the tile at `place`.
    fn step_back(
        &mut self,
        place: usize,
        width: usize,
        layer: &mut Vec<FitState<B, LEVELS>>,
        budget: &mut Budget,
    ) -> Result<(), Stuck> {
        self.tile = self.outlook.pass(place);
        self.fan = if width >= params::WIDTH_FOR_MORE_ARMS.get() { 3 } else { 2 };
        self.strata.set_width(width);
        layer.drain(..).for_each(|state| self.expand(&state, ITEMS_IN_A_ROW));
        self.strata.choose(layer);
        layer.iter_mut().for_each(|state| self.record(state));
        let work = std::mem::take(&mut self.work) * (2 + B::CAPACITY as u64 / 64) / 8;
        let tables =
            std::mem::take(&mut self.blueprint.nodes) + std::mem::take(&mut self.outlook.pacing.work) / 16;
        let bytes = self.blueprint.bytes() + BYTES_A_LINK * self.trail.len() as u64;
        let may_go_on = budget.spend(4 + work + tables + layer.len() as u64) && bytes < budget.memory() / 2;
        if may_go_on { Ok(()) } else { Err(Stuck::ELSEWHERE) }
    }

    fn record(&mut self, state: &mut FitState<B, LEVELS>) {
        let cell = self.blueprint.plot.outer(self.blueprint.layout.cell(state.put.0));
        if state.put.1 {
            state.link = self.trail.extend(state.link, Move { action: Action::Bomb, cell });
        }
        state.link = self.trail.extend(state.link, Move { action: Action::Put, cell });
    }

    /// The plan, if only stars and bombs lie between `state` and the start.
    fn arrive(&mut self, mut state: FitState<B, LEVELS>) -> Option<Vec<Move>> {
        while state.count == 0 {
            let frontier = &self.blueprint.frontiers[state.frontier as usize];
            if frontier.is_start() {
                return Some(self.trail.moves_to(state.link).into_iter().rev().collect());
            } else if frontier.mass > 0 {
                break;
            }
            let exit = frontier.exits().start;
            state.link = self.trail.extend(state.link, self.blueprint.step_of(exit).played);
            state.frontier = self.blueprint.beyond(state.frontier, exit);
        }
        None
    }

    /// Offers the states from which the tile leads to `after`, or does with up to that many `items` to follow.
    fn expand(&mut self, after: &FitState<B, LEVELS>, items: u32) {
        let (tile, layout) = (self.tile, self.blueprint.layout);
        let all_loose = after.loose.into_iter().fold(B::NONE, |all, cells| all | cells);
        let frontier = &self.blueprint.frontiers[after.frontier as usize];
        let (exits, empty) = (frontier.exits(), frontier.free & !all_loose);
        let with_arms = layout.with_arms(empty);
        let has_room = |arms: usize| match arms {
            0 => !B::NONE,
            1..=4 => with_arms[arms.min(3) - 1],
            _ => B::NONE,
        };
        for level in tile..=LEVELS {
            for cell in (after.loose[level - 1] & has_room(level - tile)).each() {
                let mut before = FitState { put: (cell.lowest(), false), ..*after };
                before.lift(level, cell);
                self.split(&before, cell, level, empty);
            }
        }
        for exit in exits {
            let step = self.blueprint.step_of(exit);
            let (played, level, cell, cleared) =
                (step.played, usize::from(step.level), step.cell, step.cleared);
            if (cleared & all_loose).any() {
                continue;
            }
            if played.action == Action::Put && level >= tile && (cell & has_room(level - tile)).any() {
                let frontier = self.blueprint.beyond(after.frontier, exit);
                let before = FitState { frontier, put: (cell.lowest(), false), ..*after };
                self.split(&before, cell, level, empty & !cleared);
            } else if played.action != Action::Put && items > 0 {
                let frontier = self.blueprint.beyond(after.frontier, exit);
                let link = self.trail.extend(after.link, played);
                self.expand(&FitState { frontier, link, ..*after }, items - 1);
            }
        }
        if after.bombs > 0 {
            self.undo_bomb(after, empty, has_room);
        }
    }

    /// Offers states in which the tile makes a building that is bombed at once. Any other bomb could have
    /// fallen earlier.
    fn undo_bomb(&mut self, after: &FitState<B, LEVELS>, empty: B, has_room: impl Fn(usize) -> B) {
        let slot_level = usize::from(self.blueprint.slot_level);
        for level in self.tile..=slot_level {
            let alike = match level == slot_level {
                true => self.blueprint.frontiers[after.frontier as usize].highest,
                false => self.alike(after, level),
            };
            let mut cells = empty & !self.blueprint.layout.merging(alike) & has_room(level - self.tile);
            for _ in 0..if level == self.tile { 1 } else { self.fan - 1 } {
                let Some(cell) = self.pick(cells) else { break };
                cells = cells ^ cell;
                let before = FitState { bombs: after.bombs - 1, put: (cell.lowest(), true), ..*after };
                self.split(&before, cell, level, empty ^ cell);
            }
        }
    }

    /// Offers `state` with the arms that take the tile on `cell` up to `level`, laid on `empty` cells.
    #[inline]
    fn split(&mut self, state: &FitState<B, LEVELS>, cell: B, level: usize, empty: B) {
        self.work += 1;
        let arms = (level - self.tile) as u32;
        if arms == 0 {
            return self.offer(state);
        }
        let frontier = &self.blueprint.frontiers[state.frontier as usize];
        if self.outlook.spare(frontier.mass + state.stock + mass(level as u8) - mass(self.tile as u8)) >= 0 {
            self.lay_arms(
                state,
                Chain { cell, top: level, laid: B::NONE, may_widen: true },
                level - 1,
                empty,
            );
        }
    }

    /// Lays an arm of `level` and of each level below it, down to the tile's. Says whether they fit.
    fn lay_arms(&mut self, state: &FitState<B, LEVELS>, mut chain: Chain<B>, level: usize, empty: B) -> bool {
        let layout = self.blueprint.layout;
        let touching = layout.beside(self.alike(state, level));
        let empty_sides = layout.beside(chain.cell) & empty;
        let (arms_left, side_count) = (level + 1 - self.tile, empty_sides.each().count());
        if (touching & chain.cell).any() || side_count < arms_left {
            return false;
        }
        let usable = empty & !touching;
        let mut later_sides = if side_count > arms_left { empty_sides & usable } else { B::NONE };
        let frontier = &self.blueprint.frontiers[state.frontier as usize];
        let open = state.loose[level..].iter().fold(frontier.free, |open, &higher| open & !higher);
        let (mut arms, mut count, mut noise) = ([(0, B::NONE); MOST_ARMS], 0, self.random.bits());
        for first in (empty_sides & usable).each() {
            later_sides = later_sides & !first;
            for second in (layout.beside(first) & usable | later_sides).each() {
                let cells = state.loose[level - 1] | first | second;
                let cost =
                    if level > 1 { self.outlook.of_level(layout, level, cells, open & !cells) } else { 0.0 };
                let cost = cost + self.outlook.of_blocking(frontier, level, first | second);
                arms[count] = ((cost * 64.0) as u32 + (noise & 7) as u32, first | second);
                (count, noise) = (count + 1, noise.rotate_right(3));
            }
        }
        self.work += if level > 1 { count as u64 } else { 2 };
        let mut wanted = self.fan;
        while let Some(best) = (0..count).min_by_key(|&index| arms[index].0).filter(|_| wanted > 0) {
            let arm = arms[best].1;
            count -= 1;
            arms[best] = arms[count];
            let (mut before, longer) = (*state, Chain { laid: chain.laid | arm, ..chain });
            before.lay(level, arm, 2);
            if level == self.tile {
                self.offer(&before);
                if chain.may_widen {
                    self.widen(&before, longer, empty & !arm);
                }
            } else if !self.lay_arms(&before, longer, level - 1, empty & !arm) {
                continue;
            }
            (wanted, chain.may_widen) = (wanted - 1, false);
        }
        wanted < self.fan
    }

    /// Offers `state` with more and more tiles in each merge of `chain`.
    fn widen(&mut self, state: &FitState<B, LEVELS>, chain: Chain<B>, empty: B) {
        let (layout, sides) = (self.blueprint.layout, self.blueprint.layout.beside(chain.cell));
        let to_come = self.blueprint.frontiers[state.frontier as usize].mass;
        for level in self.tile..chain.top {
            let (mut wider, mut empty, mut group) = (*state, empty, state.loose[level - 1] & chain.laid);
            for _ in 0..MOST_EXTRA {
                // No three may touch, so a new tile stands alone beside the cell, or behind one that does.
                let alike = self.alike(&wider, level);
                let lone = group & !layout.beside(group);
                let cells =
                    (sides | layout.beside(lone)) & !layout.beside(alike & !lone) & !layout.merging(alike);
                let is_spare = self.outlook.spare(to_come + wider.stock + mass(level as u8)) >= 0;
                let Some(cell) = self.pick(cells & empty).filter(|_| is_spare) else { break };
                wider.lay(level, cell, 1);
                (empty, group) = (empty ^ cell, group | cell);
                self.offer(&wider);
            }
        }
    }

    /// All buildings of a `level` below the slots'.
    #[inline(always)]
    fn alike(&self, state: &FitState<B, LEVELS>, level: usize) -> B {
        state.loose[level - 1] | self.blueprint.standing[level]
    }

    fn pick(&mut self, cells: B) -> Option<B> {
        self.work += 1;
        if cells.any() { cells.each().nth(self.random.below(cells.count() as usize)) } else { None }
    }

    fn offer(&mut self, state: &FitState<B, LEVELS>) {
        self.work += 2;
        let frontier = &self.blueprint.frontiers[state.frontier as usize];
        let Some((stratum, cost)) = self.outlook.of_counts(frontier, state.stock, state.count, state.bombs)
        else {
            return;
        };
        let (mut cost, mut open) = (cost + state.lateness, frontier.free);
        if !self.strata.wants(stratum, cost) {
            return;
        }
        let mut stock = 0;
        for level in (1..=LEVELS).rev() {
            let buildings = state.loose[level - 1];
            if !self.outlook.can_make(level, state.stock - stock) {
                return;
            } else if level == 1 {
                stock = state.stock;
            } else if buildings.any() {
                open = open & !buildings;
                stock += buildings.each().count() as i64 * mass(level as u8);
                cost += self.outlook.of_level(self.blueprint.layout, level, buildings, open);
            }
            cost += self.outlook.of_stock(frontier, level, stock)
                + self.outlook.of_blocking(frontier, level, buildings);
        }
        self.work += 3;
        let hash = state.loose.iter().fold(mix(0, state.frontier.into()), |hash, cells| cells.hash(hash));
        self.strata.offer(stratum, cost, hash, state);
    }
}

impl<B: Bits, const LEVELS: usize> FitState<B, LEVELS> {
    #[inline(always)]
    fn lay(&mut self, level: usize, cells: B, count: u32) {
        self.loose[level - 1] = self.loose[level - 1] | cells;
        self.count += count;
        self.stock += i64::from(count) * mass(level as u8);
    }

    #[inline(always)]
    fn lift(&mut self, level: usize, cell: B) {
        self.loose[level - 1] = self.loose[level - 1] ^ cell;
        self.count -= 1;
        self.stock -= mass(level as u8);
    }
}
