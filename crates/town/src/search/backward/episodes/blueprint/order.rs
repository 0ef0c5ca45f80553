//! Designs as a partial order on a bitboard, and the frontiers that taking them back passes through.
//!
//! Two steps keep their order if they change one cell, or neighbouring cells at one level. A star or a bomb
//! keeps its order with all that changes within two cells. Any order that is left then ends alike. So does a
//! slot that could be made of lower tiles, or others would take the room for its arms.

use hashbrown::HashMap;

use super::pacing::Leg;
use crate::board::hash::mix;
use crate::board::{BitLayout, Bits, EMPTY, PaddedBoard, Spot, TOP, Wide, mass};
use crate::search::backward::episodes::plot::Plot;
use crate::search::design::designer::Landing;
use crate::search::design::difficulty::Difficulty;
use crate::search::params::blueprint as params;
use crate::{Action, Move};

/// A set of steps. The last to be played has index 0.
type Steps = Wide<8>;
pub const MOST_STEPS: usize = Steps::CAPACITY;
/// A frontier's exits and its entry in the table, about.
const BYTES_OF_EXITS: usize = 100;
const UNKNOWN: u32 = u32::MAX;

pub(super) struct Step<B> {
    pub played: Move,
    pub level: u8,
    pub cell: B,
    /// The cells that it empties.
    pub cleared: B,
    /// By level, the buildings that it takes or leaves.
    changes: [B; 10],
    /// The levels that its cell passes through, a bit each.
    levels: u16,
    /// Unless there is no room to make its level of lower tiles: then it is hemmed in.
    difficulty: u32,
    is_hemmed_in: bool,
    by_lower: Option<f32>,
    /// How many empty cells lie near it.
    room: i64,
    /// The steps that must be taken back before it, and those of which it is the last such.
    later: Steps,
    earlier: Vec<u16>,
}

/// The board with some steps taken back.
#[derive(Clone, Copy)]
pub(super) struct Frontier<B> {
    undone: Steps,
    ready: Steps,
    /// Where its exits stand among all.
    exits: [u32; 2],
    pub free: B,
    /// The buildings of the slots' level.
    pub highest: B,
    /// What the steps still to be taken back weigh, and their difficulty.
    pub mass: i64,
    pub difficulty: u32,
    /// How many slots that are hemmed in have been taken back.
    pub leg: u16,
    /// The cells that each ready step needs empty.
    pub wanted: B,
    /// Those, and the cells that the next few steps need.
    pub wanted_soon: B,
    /// The most arms that fit around a ready slot, up to 3.
    pub arms: u8,
}

impl<B> Frontier<B> {
    pub fn is_start(&self) -> bool {
        !self.ready.any()
    }

    pub fn exits(&self) -> std::ops::Range<usize> {
        self.exits[0] as usize..self.exits[1] as usize
    }
}

pub(super) struct Blueprint<B> {
    pub plot: Plot,
    pub layout: BitLayout,
    pub slot_level: u8,
    pub steps: Vec<Step<B>>,
    /// Those met so far. The first has nothing taken back.
    pub frontiers: Vec<Frontier<B>>,
    by_hash: HashMap<u64, u32>,
    /// A step that is ready, and the frontier beyond it once that is known.
    exits: Vec<(u16, u32)>,
    /// By level, the buildings at the end. Those below the slots' level stand throughout.
    pub standing: [B; 10],
    pub nodes: u64,
}

impl<B: Bits> Blueprint<B> {
    /// For `landings` that are played in turn on `board`, and change nothing outside `plot`.
    pub fn new(mut board: PaddedBoard, landings: &[Landing], plot: Plot, difficulty: &Difficulty) -> Self {
        let (layout, slot_level) = (BitLayout::new(plot.size), difficulty.slot_level);
        let mut steps: Vec<Step<B>> =
            landings.iter().map(|&landing| Step::played(landing, &mut board, plot, difficulty)).collect();
        steps.reverse();
        order(&mut steps, layout);
        let mut cells = [B::NONE; 10];
        for cell in plot.size.cells() {
            let spot = board.spot(plot.outer(cell));
            // A tile here could merge with a building outside, which the bitboard does not show.
            let may_merge = |side| {
                (1..=slot_level).contains(&board.level(side)) && !plot.bit::<B>(board.cell(side)).any()
            };
            if board.level(spot) != EMPTY || !board.sides(spot).into_iter().any(may_merge) {
                let level = usize::from(board.level(spot));
                cells[level] = cells[level] | layout.bit(cell);
            }
        }
        let is_last = |&index: &usize| !steps[index].later.any();
        let last = Frontier {
            undone: Steps::NONE,
            ready: (0..steps.len())
                .filter(is_last)
                .fold(Steps::NONE, |set, index| set | Steps::only(index as u32)),
            exits: [0; 2],
            free: cells[0],
            highest: cells[usize::from(slot_level)],
            mass: steps.iter().map(Step::mass).sum(),
            difficulty: steps.iter().map(|step| step.difficulty).sum(),
            leg: 0,
            wanted: B::NONE,
            wanted_soon: B::NONE,
            arms: 0,
        };
        let nodes = (steps.len() * steps.len() * B::CAPACITY / 1024 + 4 * plot.size.area()) as u64;
        let (frontiers, by_hash, exits) = Default::default();
        let mut blueprint =
            Self { plot, layout, slot_level, steps, frontiers, by_hash, exits, standing: cells, nodes };
        blueprint.add(last);
        blueprint
    }

    pub fn bytes(&self) -> u64 {
        (self.frontiers.capacity() * (size_of::<Frontier<B>>() + BYTES_OF_EXITS)) as u64
    }

    #[inline(always)]
    pub fn step_of(&self, exit: usize) -> &Step<B> {
        &self.steps[usize::from(self.exits[exit].0)]
    }

    /// The frontier that one of the exits of `frontier` leads to.
    #[inline(always)]
    pub fn beyond(&mut self, frontier: u32, exit: usize) -> u32 {
        if self.exits[exit].1 == UNKNOWN {
            self.exits[exit].1 = self.take_back(self.frontiers[frontier as usize], self.exits[exit].0);
        }
        self.exits[exit].1
    }

    fn take_back(&mut self, mut frontier: Frontier<B>, index: u16) -> u32 {
        self.nodes += 1;
        let hash = (frontier.undone | Steps::only(index.into())).hash(mix(0, 0));
        if let Some(&known) = self.by_hash.get(&hash) {
            return known;
        }
        self.release(index, &mut frontier.undone, &mut frontier.ready);
        let (step, slot_level) = (&self.steps[usize::from(index)], usize::from(self.slot_level));
        frontier.free =
            if step.played.action == Action::Bomb { frontier.free } else { frontier.free | step.cell };
        frontier.free = frontier.free & !step.cleared;
        frontier.highest = frontier.highest ^ step.changes[slot_level];
        frontier.mass -= step.mass();
        frontier.difficulty -= step.difficulty;
        frontier.leg += u16::from(step.is_hemmed_in);
        self.by_hash.insert(hash, self.frontiers.len() as u32);
        self.add(frontier)
    }

    /// Marks a ready step as taken back, and readies those that waited only for it.
    #[inline]
    fn release(&self, index: u16, undone: &mut Steps, ready: &mut Steps) {
        (*undone, *ready) = (*undone | Steps::only(index.into()), *ready ^ Steps::only(index.into()));
        for &earlier in &self.steps[usize::from(index)].earlier {
            if !(self.steps[usize::from(earlier)].later & !*undone).any() {
                *ready = *ready | Steps::only(earlier.into());
            }
        }
    }

    fn add(&mut self, mut frontier: Frontier<B>) -> u32 {
        self.nodes += 4;
        let first = self.exits.len();
        let ready = frontier.ready.each().take(params::MOST_EXITS.get());
        self.exits.extend(ready.map(|step| (step.lowest() as u16, UNKNOWN)));
        frontier.exits = [first as u32, self.exits.len() as u32];
        let arms = |step: &Step<B>| match step.played.action {
            Action::Put => {
                let with_arms = self.layout.with_arms(frontier.free & !step.cleared);
                with_arms.into_iter().filter(|&cells| (cells & step.cell).any()).count() as u8
            }
            _ => 3,
        };
        frontier.arms = frontier.exits().map(|exit| arms(self.step_of(exit))).max().unwrap_or(0);
        let cleared = frontier.exits().map(|exit| self.step_of(exit).cleared);
        frontier.wanted = cleared.reduce(|all, cells| all & cells).unwrap_or(B::NONE);
        let next = (!frontier.undone)
            .each()
            .take(params::STEPS_AHEAD.get())
            .filter_map(|step| self.steps.get(step.lowest() as usize));
        frontier.wanted_soon = next.fold(frontier.wanted, |all, step| all | step.cleared);
        self.frontiers.push(frontier);
        self.frontiers.len() as u32 - 1
    }

    /// The legs, if the slot that is taken back next is always the one that frees most.
    pub fn legs(&self) -> Vec<Leg> {
        let (total, slot) = (self.frontiers[0].mass, mass(self.slot_level));
        let left = |undone: Steps| {
            total - undone.each().map(|step| self.steps[step.lowest() as usize].mass()).sum::<i64>()
        };
        let (mut undone, mut ready) = self.run_on(Steps::NONE, self.frontiers[0].ready);
        let (mut legs, mut required) =
            (vec![Leg { most: total, least: left(undone), room: 0, by_lower: None }], Steps::NONE);
        loop {
            let beyond = ready.each().map(|step| {
                let (mut undone, mut ready) = (undone, ready);
                self.release(step.lowest() as u16, &mut undone, &mut ready);
                (step, self.run_on(undone, ready))
            });
            let Some((step, further)) = beyond.min_by_key(|(_, further)| (!further.0).count()) else {
                return legs;
            };
            let Step { later, room, by_lower, .. } = self.steps[step.lowest() as usize];
            (undone, ready) = further;
            let room = (slot * room / params::CELLS_A_LOOSE_SLOT.get() as i64).clamp(1, slot);
            legs.push(Leg { most: left(required | later), least: left(undone), room, by_lower });
            required = required | later | step;
        }
    }

    /// Takes back all that is not behind a slot that is hemmed in.
    fn run_on(&self, mut undone: Steps, mut ready: Steps) -> (Steps, Steps) {
        while let Some(step) = ready.each().find(|step| !self.steps[step.lowest() as usize].is_hemmed_in) {
            self.release(step.lowest() as u16, &mut undone, &mut ready);
        }
        (undone, ready)
    }
}

impl<B: Bits> Step<B> {
    fn played(landing: Landing, board: &mut PaddedBoard, plot: Plot, difficulty: &Difficulty) -> Self {
        let Landing { spot, action, level, .. } = landing;
        let (mut taken, mut changes, mut cleared) = (Vec::new(), [B::NONE; 10], B::NONE);
        let (cell, mut outcome) = (plot.bit::<B>(board.cell(spot)), level);
        let has_no_arm = landing.difficulty >= difficulty.price(level).max(1);
        let is_hemmed_in = action == Action::Put
            && (has_no_arm || half_arms(board, spot) < 4 && difficulty.price(level - 1) > 0);
        let by_lower =
            landing.difficulty.saturating_sub(difficulty.price(level - 1)) as f64 / difficulty.tiles_a_slot;
        let room = if is_hemmed_in { room_near(board, spot) } else { 0 };
        if action == Action::Bomb {
            taken.push((spot, level));
            board.set(spot, EMPTY);
        } else {
            outcome = board.build(spot, level, |spot, level| taken.push((spot, level)));
            changes[usize::from(outcome)] = cell;
        }
        for (spot, level) in taken {
            let bit = plot.bit::<B>(board.cell(spot));
            (changes[usize::from(level)], cleared) = (changes[usize::from(level)] | bit, cleared | bit);
        }
        Self {
            played: Move { action, cell: board.cell(spot) },
            level,
            cell,
            cleared,
            changes,
            levels: (2 << outcome) - (1 << level),
            difficulty: if is_hemmed_in { 0 } else { landing.difficulty },
            is_hemmed_in,
            by_lower: (!has_no_arm).then_some(by_lower as f32),
            room,
            later: Steps::NONE,
            earlier: Vec::new(),
        }
    }

    fn mass(&self) -> i64 {
        if self.played.action == Action::Put { mass(self.level) } else { 0 }
    }

    fn cells_at(&self, level: usize) -> B {
        if self.levels >> level & 1 == 1 { self.changes[level] | self.cell } else { B::NONE }
    }

    /// The cells where any change must keep its order with this step.
    fn reach(&self, layout: BitLayout) -> B {
        let sides = layout.beside(self.cell);
        let has_no_arm = self.is_hemmed_in && self.by_lower.is_none();
        let seen = if has_no_arm { B::NONE } else { sides | layout.beside(sides) };
        self.cell | self.cleared | seen
    }
}

/// Twice the arms that might fit around `spot`. A side that leads nowhere is half an arm.
fn half_arms(board: &PaddedBoard, spot: Spot) -> usize {
    let sides =
        |cell| board.sides(cell).into_iter().filter(|&side| side != spot && board.level(side) == EMPTY);
    sides(spot).map(|side| 1 + sides(side).take(1).count()).sum()
}

/// How many empty cells lie within three steps of `spot`, itself aside, by ways that cross no wall.
fn room_near(board: &PaddedBoard, spot: Spot) -> i64 {
    let mut reached = vec![spot];
    for _ in 0..3 {
        let sides =
            reached.iter().flat_map(|&cell| board.sides(cell)).filter(|&side| board.level(side) < TOP);
        reached.extend(sides.collect::<Vec<Spot>>());
        reached.sort_unstable();
        reached.dedup();
    }
    reached.into_iter().filter(|&cell| board.level(cell) == EMPTY).count() as i64 - 1
}

/// Links the `steps`, of which the last to be played comes first.
fn order<B: Bits>(steps: &mut [Step<B>], layout: BitLayout) {
    let reaches: Vec<B> = steps.iter().map(|step| step.reach(layout)).collect();
    for index in 0..steps.len() {
        let (step, mut later) = (&steps[index], Steps::NONE);
        let (own, shared) = (step.cell | step.cleared, step.levels);
        let touched: [B; 10] = std::array::from_fn(|level| layout.beside(step.cells_at(level)));
        for other in (0..index).rev() {
            let step = &steps[other];
            let clashes = || {
                (reaches[index] & (step.cell | step.cleared) | reaches[other] & own).any()
                    || (shared & step.levels != 0
                        && (1..9).any(|level| (touched[level] & step.cells_at(level)).any()))
            };
            if !(later & Steps::only(other as u32)).any() && clashes() {
                later = later | step.later | Steps::only(other as u32);
                steps[other].earlier.push(index as u16);
            }
        }
        steps[index].later = later;
    }
}
